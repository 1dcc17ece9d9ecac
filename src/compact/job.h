/* A compaction as the variants see it. It is the operation's problem, and kernels take it as it is.
 */
#ifndef TW_COMPACT_JOB_H
#define TW_COMPACT_JOB_H

#include "primitive/types.h"

typedef struct tw_compact_job {
    const void *input;   /* NULL if a mask decides and no values are wanted */
    const uint8_t *mask; /* NULL unless it decides */
    void *values;        /* may be NULL */
    int64_t *indices;    /* may be NULL */
    int64_t *kept;
    int64_t count; /* may be 0 */
    tw_value value;
    tw_type type;
    tw_keep keep;
    bool partition; /* only if there are values or indices */
} tw_compact_job;

/* Every comparison, on every type, as one test of a word: whether it lies from `low` to `low +
 * span`, wrapping, once floats are unfolded. */
typedef struct tw_compact_range {
    uint64_t low, span;
    bool floating;
    bool outside; /* keep what is not in the range */
} tw_compact_range;

#ifndef __CUDACC__
tw_compact_range tw_compact_range_of(const tw_compact_job *job);
#endif

TW_SHARED bool tw_compact_passes32(tw_compact_range range, uint32_t word) {
    word = range.floating ? tw_unfold32(word) : word;
    return (word - (uint32_t)range.low <= (uint32_t)range.span) != range.outside;
}

TW_SHARED bool tw_compact_passes64(tw_compact_range range, uint64_t word) {
    word = range.floating ? tw_unfold64(word) : word;
    return (word - range.low <= range.span) != range.outside;
}

#endif
