/* The entry points: check the call, choose the device, hand the batch over. */
#include "edit/edit.h"

#include <inttypes.h>
#include <math.h>

#include "edit/cpu/batch.h"
#include "edit/gpu/batch.h"
#include "edit/short_pair.h"
#include "edit/variants.h"
#include "tune/portions.h"

tw_status tw_edit_read_options(tw_context *context, const tw_edit_options *given,
                               tw_edit_job *job) {
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_edit_options, limit, &options, given));
    if ((unsigned)options.mode > TW_EDIT_INFIX)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no edit mode %d", options.mode);
    if ((unsigned)options.symbols > TW_SYMBOLS_UINT32)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no symbol type %d", options.symbols);
    if (options.limit < 0)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the limit is negative; for none use TW_NO_LIMIT");
    if (options.iupac && options.symbols != TW_SYMBOLS_BYTES)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "IUPAC codes must be bytes");
    job->mode = options.mode;
    job->swaps = options.swaps;
    job->iupac = options.iupac;
    job->share = 1;
    job->symbol_size = options.symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    job->limit = (int32_t)TW_MIN(options.limit, TW_MAX_LENGTH);
    return TW_OK;
}

tw_status tw_edit_read_arrays(tw_context *context, const tw_strings *queries,
                              const tw_strings *targets, const tw_edit_results *given,
                              tw_edit_job *job) {
    if (!queries || !targets || !given)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the queries, targets or results are NULL");
    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_edit_results, ends, &results, given));
    if (queries->count < 0 || (targets->count != queries->count && targets->count != 1))
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "%" PRId64 " queries and %" PRId64
                       " targets: give one target for each query, or one for all",
                       queries->count, targets->count);
    if (queries->count && (!queries->offsets || !targets->offsets || !results.distances))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the offsets or the distances are NULL");
    job->queries = queries->symbols;
    job->query_offsets = queries->offsets;
    job->targets = targets->symbols;
    job->target_offsets = targets->offsets;
    job->count = queries->count;
    job->target_step = targets->count != 1;
    job->distances = results.distances;
    job->starts = results.starts;
    job->ends = results.ends;
    return TW_OK;
}

static void take_probes(const tw_edit_job *job, tw_edit_census *census) {
    const double probed_cells = 1e7; /* take twenty times as long as the probes */
    for (int probe = 0; probe < TW_EDIT_PROBES; probe++)
        if (!(census->probes[probe] = tw_edit_probe(job, probe, 40, probed_cells)) &&
            job->count == 1)
            break;
}

static tw_edit_job pairs_of(tw_edit_job job, int64_t first, int64_t end) {
    job.query_offsets += first;
    job.target_offsets += first * job.target_step;
    job.distances += first;
    job.starts = tw_past(job.starts, first * (int64_t)sizeof *job.starts);
    job.ends = tw_past(job.ends, first * (int64_t)sizeof *job.ends);
    job.count = end - first;
    return job;
}

static double bytes_of_pairs(const void *job, int64_t first, int64_t end) {
    const tw_edit_job some = pairs_of(*(const tw_edit_job *)job, first, end);
    return tw_edit_gpu_bytes(&some);
}

static tw_status run_pairs(void *job, tw_portion *portion) {
    tw_edit_job some = pairs_of(*(const tw_edit_job *)job, portion->first, portion->end);
    some.share = (float)portion->share;
    if (portion->device == TW_DEVICE_CUDA)
        return tw_edit_gpu_batch(portion->context, &some, TW_MEMORY_HOST);
    tw_edit_census census;
    tw_edit_cpu_census(portion->context, &some, &census);
    take_probes(&some, &census);
    return tw_edit_cpu_batch(portion->context, &some, &census);
}

tw_status tw_edit_from_host(tw_context *context, const tw_edit_job *job) {
    tw_edit_census census;
    tw_edit_cpu_census(context, job, &census);
    TW_TRY(tw_edit_check_census(context, job, &census));
    if ((!job->queries && tw_edit_queries(job).bytes) ||
        (!job->targets && tw_edit_targets(job).bytes))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the symbols are NULL");

    take_probes(job, &census);

    /* The alphabet is read later, on the chosen device. It slows both devices alike. */
    const tw_edit_alphabet typical = {.planes = job->symbol_size == 1 ? 3 + job->iupac : 11};
    tw_edit_problems problems;
    tw_edit_describe(&problems, job, &typical, &census);
    tw_device device;
    TW_TRY(tw_choose_device(context, &problems.parts, TW_MEMORY_HOST,
                            tw_edit_gpu_overhead(context, job), &device));
    if (tw_room_on(context, device) == INFINITY)
        return tw_edit_cpu_batch(context, job, &census);
    const tw_portions portions = {&tw_edit_operation, (void *)job, job->count, bytes_of_pairs,
                                  run_pairs};
    return tw_run_portions(context, &portions, &device, job->share);
}

tw_status tw_edit_batch(tw_context *context, tw_memory memory, const tw_strings *queries,
                        const tw_strings *targets, const tw_edit_options *options,
                        const tw_edit_results *results) {
    TW_TRY(tw_begin_computation(context, memory));
    tw_edit_job job = {0};
    TW_TRY(tw_edit_read_options(context, options, &job));
    TW_TRY(tw_edit_read_arrays(context, queries, targets, results, &job));
    if (job.count == 0)
        return TW_OK;
    if (memory == TW_MEMORY_HOST)
        return tw_edit_from_host(context, &job);
    tw_device device;
    TW_TRY(tw_choose_device(context, &(tw_parts){.operation = &tw_edit_operation}, memory, 0,
                            &device));
    return tw_edit_gpu_batch(context, &job, memory);
}

/* Whether the call is one for tw_short_distance. Anything odd is left to the full checks. */
static bool needs_no_plan(const tw_context *context, const tw_edit_options *options) {
    if (!context || context->device == TW_DEVICE_CUDA || tw_explains(context) ||
        tw_forced_plan(context, &tw_edit_operation))
        return false;
    return !options || (options->size == sizeof *options && options->mode == TW_EDIT_GLOBAL &&
                        (unsigned)options->symbols <= TW_SYMBOLS_UINT32 && options->limit >= 0 &&
                        !options->swaps && !options->iupac);
}

tw_status tw_edit(tw_context *context, const void *query, int64_t query_length, const void *target,
                  int64_t target_length, const tw_edit_options *options, int64_t *distance,
                  int64_t *start, int64_t *end) {
    const int64_t m = TW_MIN(query_length, target_length);
    const int64_t n = TW_MAX(query_length, target_length);
    if (tw_is_short_pair(m, n) && query && target && distance && needs_no_plan(context, options)) {
        const void *pattern = m == query_length ? query : target;
        const void *text = m == query_length ? target : query;
        const int found = options && options->symbols == TW_SYMBOLS_UINT32
                              ? tw_short_distance(pattern, (int)m, text, (int)n, 4)
                              : tw_short_distance(pattern, (int)m, text, (int)n, 1);
        const bool over = options && found > options->limit;
        *distance = over ? TW_OVER_LIMIT : found;
        if (start)
            *start = over ? TW_OVER_LIMIT : 0;
        if (end)
            *end = over ? TW_OVER_LIMIT : target_length;
        context->planner->record_count = 0;
        return tw_enter(context);
    }
    const int64_t query_offsets[] = {0, query_length};
    const int64_t target_offsets[] = {0, target_length};
    return tw_edit_batch(context, TW_MEMORY_HOST, &(tw_strings){query, query_offsets, 1},
                         &(tw_strings){target, target_offsets, 1}, options,
                         &(tw_edit_results){sizeof(tw_edit_results), distance, start, end});
}
