/* The entry points: check the call, and describe it as a job. */
#include <inttypes.h>

#include "cuda/gpu.h"
#include "edit/edit.h"
#include "search/job.h"
#include "search/variants.h"

static tw_status read_rule(tw_search_job *job, const tw_edit_options *options) {
    tw_edit_job *rule = &job->corpus.host;
    TW_TRY(tw_edit_read_options(job->context, options, rule));
    job->options.mode = rule->mode;
    job->options.limit = rule->limit;
    return TW_OK;
}

static tw_status read_options(tw_search_job *job, const tw_search_options *given) {
    tw_context *context = job->context;
    tw_search_options *options = &job->options;
    TW_TRY(TW_READ_STRUCT(context, tw_search_options, cigars, options, given));
    TW_TRY(
        read_rule(job, &(tw_edit_options){sizeof(tw_edit_options), options->mode, options->symbols,
                                          options->limit, options->swaps, options->iupac}));
    if (!(options->least_similarity >= 0 && options->least_similarity <= 1))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the least similarity is not from 0 to 1");
    if (options->top < 0)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the top is negative; for all hits use 0");
    if (options->both_strands && options->symbols != TW_SYMBOLS_BYTES)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "only bytes have a reverse strand");
    if (options->cigars && options->swaps)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a CIGAR cannot express a swap");
    return TW_OK;
}

static tw_status check_matrix(const tw_search_job *job) {
    tw_context *context = job->context;
    const int32_t size = job->sink.distance_size;
    const int64_t longest = TW_MAX(job->queries.longest,
                                   job->options.mode == TW_EDIT_GLOBAL ? job->targets.longest : 0);
    const int64_t largest = TW_MIN(longest, job->options.limit + 1);
    if (size < 4 && largest >> 8 * size)
        return TW_FAIL(context, TW_ERROR_LIMIT,
                       "a distance may be %" PRId64
                       ", which %d bits cannot hold: use a wider type or a lower limit",
                       largest, 8 * size);
    if (!job->matrix || (uintptr_t)job->matrix % (uintptr_t)size)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the distances are NULL, or not aligned to their size");
    return job->memory == TW_MEMORY_GPU
               ? tw_gpu_check_pointer(context, "the distances", job->matrix)
               : TW_OK;
}

static tw_status read_range(tw_search_job *job) {
    tw_search_options *options = &job->options;
    const int64_t count = job->queries.count;
    if (options->first_query < 0 || options->first_query > count || options->query_count < 0 ||
        options->query_count > count - options->first_query)
        return TW_FAIL(job->context, TW_ERROR_ARGUMENT,
                       "the queries to seek are not among the %" PRId64 " that there are", count);
    options->query_count =
        options->query_count ? options->query_count : count - options->first_query;
    job->standing->first_query = options->first_query;
    return TW_OK;
}

static tw_status run_with(tw_workshop *callers, tw_search_job *job, const tw_strings *queries,
                          const tw_strings *targets) {
    const int32_t symbol_size = job->corpus.host.symbol_size;
    TW_TRY(tw_edit_read_side(callers, "query", queries, symbol_size, &job->queries));
    job->targets = job->queries;
    if (targets)
        TW_TRY(tw_edit_read_side(callers, "target", targets, symbol_size, &job->targets));
    TW_TRY(read_range(job));
    if (!job->options.query_count || !job->targets.count)
        return TW_OK;
    if (!job->callback)
        TW_TRY(check_matrix(job));

    const tw_search_options *options = &job->options;
    tw_search_sink *sink = &job->sink;
    sink->mode = options->mode;
    sink->least_similarity = options->least_similarity;
    sink->top = options->top;
    sink->best = options->best;
    sink->target_offsets = job->targets.offsets;
    sink->matrix = job->matrix;
    sink->matrix_columns = job->targets.count;
    if (!targets)
        sink->meets = options->mode == TW_EDIT_GLOBAL && !tw_search_is_ranked(sink)
                          ? TW_MEETS_LATER
                          : TW_MEETS_OTHERS;
    TW_TRY(tw_search_prepare_symbols(callers, job));
    return tw_search_run(job, job->memory);
}

static tw_status run(tw_search_job *job, const tw_strings *queries, const tw_strings *targets) {
    tw_workshop callers;
    TW_TRY(tw_open_callers_workshop(job->context, &tw_search_operation, job->memory, &callers));
    return tw_close_workshop(&callers, run_with(&callers, job, queries, targets));
}

tw_status tw_search(tw_context *context, tw_memory memory, const tw_strings *queries,
                    const tw_strings *targets, const tw_search_options *options,
                    tw_hit_callback callback, void *user) {
    TW_TRY(tw_begin_computation(context, memory));
    tw_search_job job = {.context = context,
                         .options = TW_SEARCH_OPTIONS_INIT,
                         .callback = callback,
                         .user = user,
                         .standing = &(tw_search_standing){0},
                         .memory = memory};
    TW_TRY(read_options(&job, options));
    if (!callback)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the callback is NULL");
    return run(&job, queries, targets);
}

tw_status tw_edit_matrix(tw_context *context, tw_memory memory, const tw_strings *queries,
                         const tw_strings *targets, const tw_edit_options *options,
                         size_t distance_size, void *distances) {
    TW_TRY(tw_begin_computation(context, memory));
    tw_search_job job = {.context = context,
                         .options = TW_SEARCH_OPTIONS_INIT,
                         .matrix = distances,
                         .standing = &(tw_search_standing){0},
                         .memory = memory};
    TW_TRY(read_rule(&job, options));
    if (distance_size != 1 && distance_size != 2 && distance_size != 4 && distance_size != 8)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a distance has 1, 2, 4 or 8 bytes, not %zu",
                       distance_size);
    if (!targets)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the targets are NULL");
    job.sink.distance_size = (int32_t)distance_size;
    return run(&job, queries, targets);
}
