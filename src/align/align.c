/* The entry point: find the distances and where the matches lie, and then align those stretches. */
#include <stdlib.h>

#include "align/cigar.h"
#include "cuda/gpu.h"
#include "edit/edit.h"
#include "edit/side.h"

static const float share_of_distances = 0.3F;

static void drop_cigars(tw_context *context) {
    free(context->cigar_text);
    free(context->cigar_offsets);
    context->cigar_text = context->cigar_offsets = NULL;
}

static tw_status align_on(tw_context *context, tw_device device, tw_edit_corpus *corpus,
                          const tw_align_problem *problem, tw_strings *cigars) {
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(context, device, TW_MEMORY_HOST, &workshop));
    tw_status status = tw_edit_place_corpus(&workshop, corpus);
    if (status == TW_OK) {
        drop_cigars(context);
        status = tw_align_cigars(problem, 1 - share_of_distances, cigars);
        context->cigar_text = (void *)cigars->symbols;
        context->cigar_offsets = (void *)cigars->offsets;
    }
    corpus->workshop = NULL;
    return tw_close_workshop(&workshop, status);
}

/* `found` is a job in host memory, with all its results. */
static tw_status align_found(tw_workshop *callers, const tw_edit_job *found,
                             const tw_edit_side sides[2], tw_strings *cigars) {
    tw_context *context = callers->context;
    tw_align_task *tasks;
    TW_TRY(tw_take_host(callers, (size_t)found->count * sizeof *tasks, &tasks));
    for (int64_t i = 0; i < found->count; i++) {
        tasks[i] = (tw_align_task){0};
        if (found->distances[i] != TW_OVER_LIMIT)
            tasks[i] = (tw_align_task){.query = tw_side_place(&sides[0], i),
                                       .target = tw_side_place(&sides[1], i * found->target_step) +
                                                 found->starts[i],
                                       .m = tw_side_length(&sides[0], i),
                                       .n = (int32_t)(found->ends[i] - found->starts[i]),
                                       .distance = (int32_t)found->distances[i]};
    }
    tw_edit_corpus corpus = {.host = {.queries = sides[0].symbols,
                                      .targets = sides[1].symbols,
                                      .query_bytes = sides[0].total * found->symbol_size,
                                      .target_bytes = sides[1].total * found->symbol_size,
                                      .symbol_size = found->symbol_size,
                                      .iupac = found->iupac}};
    tw_edit_survey_corpus(context, &corpus);
    const tw_align_problem problem = tw_align_describe(&corpus, tasks, found->count);
    tw_device device;
    TW_TRY(tw_choose_device(context, &(tw_parts){&tw_align_operation, 1, &problem, 0},
                            TW_MEMORY_HOST, tw_edit_corpus_seconds(context, &corpus), &device));
    const tw_status status = align_on(context, device, &corpus, &problem, cigars);
    if (device == TW_DEVICE_CPU || !tw_falls_back(context, &tw_align_operation, status))
        return status;
    return align_on(context, TW_DEVICE_CPU, &corpus, &problem, cigars);
}

/* A GPU that is started for the distances serves the alignment too. */
static tw_status find_distances(tw_context *context, const tw_edit_job *job) {
    const double ahead = context->planner->work_ahead;
    context->planner->work_ahead = (1 + ahead) / share_of_distances - 1;
    const tw_status status = tw_edit_from_host(context, job);
    context->planner->work_ahead = ahead;
    return status;
}

static tw_status align(tw_workshop *callers, const tw_edit_job *job,
                       const tw_strings *const strings[2], tw_strings *cigars) {
    tw_edit_side sides[2];
    TW_TRY(tw_edit_read_side(callers, "query", strings[0], job->symbol_size, &sides[0]));
    TW_TRY(tw_edit_read_side(callers, "target", strings[1], job->symbol_size, &sides[1]));
    tw_edit_job found = *job;
    found.share = share_of_distances;
    const bool copied = callers->device == TW_DEVICE_CUDA;
    if (copied) {
        found.queries = sides[0].symbols;
        found.query_offsets = sides[0].offsets;
        found.targets = sides[1].symbols;
        found.target_offsets = sides[1].offsets;
    }
    int64_t *const wanted[] = {job->distances, job->starts, job->ends};
    int64_t **const own[] = {&found.distances, &found.starts, &found.ends};
    const size_t bytes = (size_t)job->count * sizeof(int64_t);
    for (int i = 0; i < TW_COUNT(own); i++) {
        if (copied && wanted[i])
            TW_TRY(tw_gpu_check_pointer(callers->context, "the results", wanted[i]));
        if (copied || !wanted[i])
            TW_TRY(tw_take_host(callers, bytes, own[i]));
    }
    TW_TRY(find_distances(callers->context, &found));
    for (int i = 0; copied && i < TW_COUNT(own); i++)
        if (wanted[i])
            TW_TRY(tw_send(callers, wanted[i], *own[i], bytes));
    return align_found(callers, &found, sides, cigars);
}

tw_status tw_align(tw_context *context, tw_memory memory, const tw_strings *queries,
                   const tw_strings *targets, const tw_edit_options *options,
                   const tw_edit_results *results, tw_strings *cigars) {
    static const int64_t no_offsets[1];
    TW_TRY(tw_begin_computation(context, memory));
    tw_edit_job job = {0};
    TW_TRY(tw_edit_read_options(context, options, &job));
    TW_TRY(tw_edit_read_arrays(context, queries, targets, results, &job));
    if (!cigars)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the place for the CIGARs is NULL");
    if (job.swaps)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a CIGAR cannot express a swap");
    *cigars = (tw_strings){"", no_offsets, 0};
    if (job.count == 0)
        return TW_OK;
    tw_workshop callers;
    TW_TRY(tw_open_callers_workshop(context, &tw_align_operation, memory, &callers));
    return tw_close_workshop(
        &callers, align(&callers, &job, (const tw_strings *const[]){queries, targets}, cigars));
}
