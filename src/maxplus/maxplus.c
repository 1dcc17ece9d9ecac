/* The entry point. */
#include <inttypes.h>

#include "maxplus/portions.h"

static tw_status check_size(tw_context *context, const char *name, int64_t size) {
    if (size < 0 || size > INT32_MAX)
        return TW_FAIL(context, size < 0 ? TW_ERROR_ARGUMENT : TW_ERROR_LIMIT,
                       "the %s must be from 0 to 2^31 - 1, not %" PRId64, name, size);
    return TW_OK;
}

tw_status tw_max_plus(tw_context *context, tw_memory memory, tw_type type, int64_t rows,
                      int64_t columns, int64_t depth, const void *a, const void *b, void *c) {
    TW_TRY(tw_begin_call(context, memory, type, 0));
    if (type != TW_INT32 && !tw_is_float(type))
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the type must be TW_INT32, TW_FLOAT32 or TW_FLOAT64");
    TW_TRY(check_size(context, "rows", rows));
    TW_TRY(check_size(context, "columns", columns));
    TW_TRY(check_size(context, "depth", depth));
    if (rows == 0 || columns == 0)
        return TW_OK;
    if (TW_MAX(rows * columns, TW_MAX(rows, columns) * depth) > INT64_C(1) << 48)
        return TW_FAIL(context, TW_ERROR_LIMIT, "a matrix has over 2^48 entries");
    tw_maxplus_job job = {depth ? a : NULL, depth ? b : NULL, c, rows, columns, depth, type, false};
    const tw_call call = tw_maxplus_call(&job, memory);
    return tw_run_call(context, &call);
}
