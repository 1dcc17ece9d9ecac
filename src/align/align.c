/* The entry point: find the distances and where the matches lie, and then align those stretches. */
#include <stdlib.h>

#include "align/cigar.h"
#include "cuda/gpu.h"
#include "edit/edit.h"
#include "edit/side.h"
#include "tune/portions.h"

static const float share_of_distances = 0.3F;

typedef struct {
    tw_align_problem problem; /* whose corpus is on no device */
    const tw_edit_side *sides;
    int64_t target_step;
} alignment;

/* The corpus of some of the pairs, and where it lies in the whole. */
static tw_edit_corpus corpus_of(const alignment *all, int64_t first, int64_t end,
                                int64_t places[2]) {
    tw_edit_corpus corpus = *all->problem.corpus;
    tw_edit_job *host = &corpus.host;
    const int32_t size = host->symbol_size;
    places[0] = tw_side_place(&all->sides[0], first);
    places[1] = tw_side_place(&all->sides[1], first * all->target_step);
    host->queries += places[0] * size;
    host->targets += places[1] * size;
    host->query_bytes = (tw_side_place(&all->sides[0], end) - places[0]) * size;
    if (all->target_step)
        host->target_bytes = (tw_side_place(&all->sides[1], end) - places[1]) * size;
    return corpus;
}

static double bytes_of_pairs(const void *untyped, int64_t first, int64_t end) {
    const alignment *all = untyped;
    const tw_align_task *tasks = all->problem.tasks;
    int64_t places[2];
    const tw_edit_job host = corpus_of(all, first, end, places).host;
    const int64_t edits =
        tasks[end - 1].first_edit + tasks[end - 1].distance - tasks[first].first_edit;
    /* An edit has its code, its margins and its part in the halves. The rest is for the traces. */
    return 1.5 * (double)(host.query_bytes + host.target_bytes + 32 * edits + 160 * (end - first));
}

static tw_status align_in(tw_workshop *workshop, const alignment *all, const tw_portion *portion) {
    const int64_t count = portion->end - portion->first;
    int64_t places[2];
    tw_edit_corpus corpus = corpus_of(all, portion->first, portion->end, places);
    tw_align_problem problem = all->problem;
    if (count < problem.count) {
        const tw_align_task *given = problem.tasks + portion->first;
        tw_align_task *tasks;
        TW_TRY(tw_take_host(workshop, (size_t)count * sizeof *tasks, &tasks));
        for (int64_t i = 0; i < count; i++) {
            tasks[i] = given[i];
            tasks[i].query = TW_MAX(given[i].query - places[0], 0);
            tasks[i].target = TW_MAX(given[i].target - places[1], 0);
        }
        problem = tw_align_describe(&corpus, tasks, count);
        problem.edits = all->problem.edits + given->first_edit;
    }
    problem.corpus = &corpus;
    TW_TRY(tw_edit_place_corpus(workshop, &corpus));
    return tw_run_parts(workshop->context, &(tw_parts){&tw_align_operation, 1, &problem, 0},
                        workshop->device, portion->share);
}

static tw_status align_pairs(void *all, tw_portion *portion) {
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(portion->context, portion->device, TW_MEMORY_HOST, &workshop));
    return tw_close_workshop(&workshop, align_in(&workshop, all, portion));
}

static tw_status keep_cigars(tw_context *context, const tw_align_problem *problem,
                             tw_strings *cigars) {
    free(context->cigar_text);
    free(context->cigar_offsets);
    const tw_status status = tw_align_spell_all(context, problem, cigars);
    context->cigar_text = (void *)cigars->symbols;
    context->cigar_offsets = (void *)cigars->offsets;
    return status;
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
    alignment all = {tw_align_describe(&corpus, tasks, found->count), sides, found->target_step};
    tw_align_problem *problem = &all.problem;
    tw_device device;
    TW_TRY(tw_choose_device(context, &(tw_parts){&tw_align_operation, 1, problem, 0},
                            TW_MEMORY_HOST, tw_edit_corpus_seconds(context, &corpus), &device));
    TW_TRY(tw_take_host(callers, (size_t)problem->edit_count * sizeof *problem->edits,
                        &problem->edits));
    const tw_portions portions = {&tw_align_operation, &all, found->count, bytes_of_pairs,
                                  align_pairs};
    TW_TRY(tw_run_portions(context, &portions, &device, 1 - share_of_distances));
    return keep_cigars(context, problem, cigars);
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
