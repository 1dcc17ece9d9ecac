/* The entry point. */
#include "primitive/call.h"
#include "scan/variants.h"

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
    if (count == 0)
        return TW_OK;
    tw_scan_job job = {input, output, count, known.segments, type, known.op, known.exclusive};
    int size = tw_type_size(type);
    tw_call call = {&tw_scan_operation,
                    &job,
                    memory,
                    {{"the inputs", &job.input, size, count, .required = true},
                     {"the outputs", &job.output, size, count, .required = true, .output = true,
                      .may_be = &job.input},
                     tw_offsets_array(&job.segments)}};
    return tw_run_call(context, &call);
}
