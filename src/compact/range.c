/* Turns a comparison into a range of words. */
#include "compact/job.h"
#include "primitive/values.h"

static uint64_t rank_of(tw_type type, tw_value value) {
    tw_order order = tw_order_of(type, false);
    return tw_type_size(type) == 4 ? tw_rank32(order, value.uint32)
                                   : tw_rank64(order, value.uint64);
}

tw_compact_range tw_compact_range_of(const tw_compact_job *job) {
    const tw_type type = job->type;
    const tw_keep keep = job->keep;
    const uint64_t lowest = rank_of(type, tw_extreme(type, false));
    const uint64_t highest = rank_of(type, tw_extreme(type, true));
    /* The ranks that equal the value: two of them, if it is a float zero. */
    uint64_t low = rank_of(type, job->value);
    uint64_t high = low;
    if (tw_is_float(type) && tw_to_double(type, job->value) == 0) {
        low = rank_of(type, tw_from_double(type, -0.0));
        high = low + 1;
    }
    tw_compact_range range = {0, UINT64_MAX, tw_is_float(type), keep == TW_KEEP_NOT_EQUAL};
    if (tw_is_nan(type, job->value) || (keep == TW_KEEP_LESS && low == lowest) ||
        (keep == TW_KEEP_GREATER && high == highest)) {
        range.outside = !range.outside; /* an empty range is the outside of a full one */
        return range;
    }
    if (keep == TW_KEEP_LESS || keep == TW_KEEP_LESS_EQUAL) {
        high = keep == TW_KEEP_LESS ? low - 1 : high;
        low = lowest;
    } else if (keep == TW_KEEP_GREATER || keep == TW_KEEP_GREATER_EQUAL) {
        low = keep == TW_KEEP_GREATER ? high + 1 : low;
        high = highest;
    }
    range.low = low ^ tw_order_of(type, false).flip; /* flipping the top bit only moves the range */
    range.span = high - low;
    return range;
}
