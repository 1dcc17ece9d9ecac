/* The entry point. */
#include "scan/portions.h"

tw_status tw_scan(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                  const void *input, void *output, const tw_scan_options *options) {
    TW_TRY(tw_begin_call(context, memory, type, count));
    tw_scan_options known = TW_SCAN_OPTIONS_INIT;
    if (options)
        TW_TRY(tw_read_struct(context, "tw_scan_options", &known, options,
                              offsetof(tw_scan_options, segments) + sizeof known.segments));
    if ((unsigned)known.op > TW_SCAN_MAX)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no scan operator %d", known.op);
    TW_TRY(tw_check_segments(context, memory, count, &known.segments));
    if (known.carry && memory == TW_MEMORY_GPU)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "a carry needs arrays in host memory");
    tw_scan_part part = {
        {input, output, count, known.segments, type, known.op, .exclusive = known.exclusive},
        known.carry};
    const tw_call call = tw_scan_call(&part, memory);
    if (count == 0) /* where a second segment closes the carry's */
        return known.carry ? call.in_portions(context, &part, TW_DEVICE_CPU) : TW_OK;
    return tw_run_call(context, &call);
}
