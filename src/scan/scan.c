/* The entry point. */
#include "scan/portions.h"

tw_status tw_scan(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                  const void *input, void *output, const tw_scan_options *options) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    tw_scan_options known = TW_SCAN_OPTIONS_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_scan_options, segments, &known, options));
    if ((unsigned)known.op > TW_SCAN_MAX)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no scan operator %d", known.op);
    TW_TRY(tw_check_segments(context, memory, count, &known.segments));
    if (known.carry && memory == TW_MEMORY_GPU)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a carry needs arrays in host memory");
    tw_scan_job job = {
        input, output, count, known.segments, type, known.op, .exclusive = known.exclusive};
    const tw_call call = tw_scan_call(&job, memory);
    if (!known.carry)
        return count ? tw_run_call(context, &call) : TW_OK;
    tw_device device = TW_DEVICE_CPU;
    if (count) /* even without items, a second segment closes the carry's */
        TW_TRY(tw_place_call(context, &call, &device));
    return tw_scan_part(context, job, known.carry, device);
}
