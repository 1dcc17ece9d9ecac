/* Walking the segments of an array. One without offsets is a single segment. */
#ifndef TW_PRIMITIVE_SEGMENTS_H
#define TW_PRIMITIVE_SEGMENTS_H

#include "core/common.h"
#include "truewarp.h"

TW_SHARED int64_t tw_segment_count(tw_segments segments) {
    return segments.offsets ? segments.count : 1;
}

/* Where a segment of an array of `length` starts, or where the last one ends. */
TW_SHARED int64_t tw_segment_start(tw_segments segments, int64_t length, int64_t segment) {
    return segments.offsets ? segments.offsets[segment] : segment * length;
}

/* The last segment that starts at or before `position`, which is the one that holds it. */
TW_SHARED int64_t tw_segment_at(tw_segments segments, int64_t position) {
    int64_t low = 0;
    for (int64_t high = tw_segment_count(segments); high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        if (segments.offsets[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
}

#endif
