/* The entry point. */
#include "compact/portions.h"

static tw_status read_job(tw_context *context, const tw_compact_options *given_options,
                          const tw_compact_results *given_results, tw_compact_job *job) {
    tw_compact_options options = TW_COMPACT_OPTIONS_INIT;
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_compact_options, mask, &options, given_options));
    if (!given_results)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the results are NULL");
    TW_TRY(TW_READ_STRUCT(context, tw_compact_results, indices, &results, given_results));
    if ((unsigned)options.keep > TW_KEEP_MASK)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no test %d", options.keep);
    if (options.mask && options.keep != TW_KEEP_MASK)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is a mask, but keep is not TW_KEEP_MASK");
    job->mask = options.mask;
    job->values = results.values;
    job->indices = results.indices;
    job->kept = results.kept;
    job->value = options.value;
    job->keep = options.keep;
    job->partition = options.partition && (job->values || job->indices);
    return TW_OK;
}

tw_status tw_compact(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                     const void *input, const tw_compact_options *options,
                     const tw_compact_results *results) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    tw_compact_job job = {.count = count, .type = type};
    TW_TRY(read_job(context, options, results, &job));
    job.input = job.keep != TW_KEEP_MASK || job.values ? input : NULL;
    const tw_call call = tw_compact_call(&job, memory);
    return tw_run_call(context, &call);
}
