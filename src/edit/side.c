#include "edit/side.h"

#include <inttypes.h>

#include "cuda/gpu.h"

static tw_status measure(tw_context *context, const char *name, tw_edit_side *side) {
    for (int64_t i = 0; i < side->count; i++) {
        const int64_t *ends = side->offsets + i;
        if (ends[0] < 0 || ends[1] < ends[0])
            return TW_FAIL(context, TW_ERROR_ARGUMENT,
                           "the offsets of %s %" PRId64 " are negative or fall", name, i);
        if (ends[1] - ends[0] > TW_MAX_LENGTH)
            return TW_FAIL(context, TW_ERROR_LIMIT,
                           "%s %" PRId64 " is longer than the limit of %d symbols", name, i,
                           TW_MAX_LENGTH);
        const int32_t length = tw_side_length(side, i);
        side->shortest = i ? TW_MIN(side->shortest, length) : length;
        side->longest = TW_MAX(side->longest, length);
    }
    side->total = tw_side_place(side, side->count);
    return TW_OK;
}

static tw_status bring_home(tw_workshop *workshop, const char *what, const void *array,
                            size_t bytes, void *pointer) {
    if (workshop->device == TW_DEVICE_CUDA)
        TW_TRY(tw_gpu_check_pointer(workshop->context, what, array));
    return tw_bring_home(workshop, bytes, pointer);
}

tw_status tw_edit_read_side(tw_workshop *workshop, const char *name, const tw_strings *strings,
                            int32_t symbol_size, tw_edit_side *side) {
    static const int64_t nothing[1];
    tw_context *context = workshop->context;
    *side = (tw_edit_side){.symbols = (const uint8_t *)nothing, .offsets = nothing};
    if (!strings || strings->count < 0 || (strings->count && !strings->offsets))
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the %s strings or their offsets are NULL, or their count is negative",
                       name);
    if (strings->count > TW_MAX_STRINGS)
        return TW_FAIL(context, TW_ERROR_LIMIT, "there are more %s strings than the limit of %d",
                       name, TW_MAX_STRINGS);
    if (strings->count == 0)
        return TW_OK;
    side->count = strings->count;
    side->offsets = strings->offsets;
    TW_TRY(bring_home(workshop, "the offsets", side->offsets,
                      (size_t)(side->count + 1) * sizeof(int64_t), &side->offsets));
    TW_TRY(measure(context, name, side));
    if (side->total) {
        if (!strings->symbols)
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "the symbols are NULL");
        side->symbols = (const uint8_t *)strings->symbols + side->offsets[0] * symbol_size;
        TW_TRY(bring_home(workshop, "the symbols", side->symbols,
                          (size_t)(side->total * symbol_size), &side->symbols));
    }
    for (int64_t i = side->count; side->offsets != strings->offsets && i >= 0; i--)
        ((int64_t *)side->offsets)[i] -= side->offsets[0];
    return TW_OK;
}

tw_status tw_open_callers_workshop(tw_context *context, const tw_operation *operation,
                                   tw_memory memory, tw_workshop *workshop) {
    tw_device device = TW_DEVICE_CPU;
    if (memory == TW_MEMORY_GPU)
        TW_TRY(tw_choose_device(context, &(tw_parts){.operation = operation}, memory, 0, &device));
    return tw_open_workshop(context, device, memory, workshop);
}
