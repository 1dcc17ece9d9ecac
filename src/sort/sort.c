/* The entry points. */
#include "sort/portions.h"

static tw_status sort(tw_context *context, tw_memory memory, tw_sort_job *job, bool indices,
                      const tw_sort_options *options) {
    tw_sort_options known = TW_SORT_OPTIONS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_sort_options, segments, &known, options));
    const int64_t count = job->count;
    TW_TRY(tw_check_segments(context, memory, count, &known.segments));
    if (count == 0)
        return TW_OK;
    job->descending = known.descending;
    job->segments = known.segments;
    const tw_call call = tw_sort_call(job, memory, indices);
    return tw_run_call(context, &call);
}

tw_status tw_sort(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                  const void *keys, void *sorted, const tw_sort_options *options) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    tw_sort_job job = {keys, sorted, .count = count, .type = type};
    return sort(context, memory, &job, false, options);
}

tw_status tw_sort_pairs(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                        const void *keys, void *sorted, size_t value_size, const void *values,
                        void *sorted_values, const tw_sort_options *options) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    if (value_size != 4 && value_size != 8)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "values have 4 or 8 bytes, not %zu; for others, sort indices", value_size);
    tw_sort_job job = {
        keys, sorted, values, sorted_values, count, .type = type, .value_size = (int)value_size};
    return sort(context, memory, &job, false, options);
}

tw_status tw_sort_indices(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                          const void *keys, void *sorted, int64_t *indices,
                          const tw_sort_options *options) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    tw_sort_job job = {
        keys, sorted, NULL, indices, count, .type = type, .value_size = sizeof *indices};
    return sort(context, memory, &job, true, options);
}
