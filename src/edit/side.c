#include "edit/side.h"

#include "cuda/gpu.h"
#include "edit/problem.h"

static tw_status measure(tw_context *context, const char *name, tw_edit_side *side) {
    for (int64_t i = 0; i < side->count; i++) {
        const int fault = tw_edit_string_fault(side->offsets + i);
        if (fault)
            return tw_edit_refuse_string(context, name, i, fault);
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
