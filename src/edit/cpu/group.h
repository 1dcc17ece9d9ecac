/* For the kernels in which each lane owns a pair: the pairs of one vector. */
#ifndef TW_EDIT_CPU_GROUP_H
#define TW_EDIT_CPU_GROUP_H

#include "edit/cpu/kernel.h"

typedef struct tw_edit_group {
    int64_t first_slot;
    int count;
    int32_t columns; /* of the longest */
    int64_t indexes[TW_LANES];
    tw_edit_pair pairs[TW_LANES];
} tw_edit_group;

/* Past the problem's last pair the group is empty. */
static inline void tw_edit_load_group(const tw_edit_kernel *kernel, int64_t number,
                                      tw_edit_group *group) {
    group->first_slot = number * TW_LANES;
    group->count = (int)TW_CLAMP(kernel->problem->pairs - group->first_slot, 0, TW_LANES);
    group->columns = 0;
    for (int lane = 0; lane < group->count; lane++) {
        group->indexes[lane] = tw_edit_index(kernel->problem, group->first_slot + lane);
        group->pairs[lane] = tw_edit_pair_at(&kernel->job, group->indexes[lane]);
        group->columns = TW_MAX(group->columns, group->pairs[lane].n);
    }
}

/* For a kernel that leaves some pairs to another: stores a result, and notes that it did. */
static inline void tw_edit_decide(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                  int lane, int32_t distance, int32_t end) {
    tw_edit_store(&kernel->job, group->indexes[lane], &group->pairs[lane], distance, end);
    kernel->decided[group->first_slot + lane] = true;
}

/* For a kernel that goes once along a group's columns: reports now and then. */
static inline bool tw_edit_report_column(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                         int32_t column) {
    return (column / TW_EDIT_TILE_COLUMNS + 1) % TW_EDIT_REPORT_CHUNKS ||
           tw_edit_report(kernel, group->first_slot, group->count, (double)column / group->columns);
}

/* Short strings end before the CPU notices them as streams. So at each of its first chunks, a group
 * asks for the same chunk of the next group. GCC drops a call that only prefetches, so this must be
 * inlined. */
TW_ALWAYS_INLINE void tw_edit_prefetch(const tw_edit_kernel *kernel, const tw_edit_group *next,
                                       int32_t column) {
    const int32_t worthwhile = 256;
    const int64_t size = kernel->job.symbol_size;
    for (int lane = 0; column < worthwhile && lane < next->count; lane++) {
        const tw_edit_pair *pair = &next->pairs[lane];
        int32_t row = column - (-pair->m & 31); /* words begin with their padding */
        for (int64_t byte = 0; byte <= 32 * size; byte += TW_CACHE_LINE) {
            if (row < pair->m)
                __builtin_prefetch(pair->pattern + row * size + byte);
            if (column < pair->n)
                __builtin_prefetch(pair->text + column * size + byte);
        }
    }
}

#endif
