/* What a pass over arrays costs on the CPU. */
#ifndef TW_PRIMITIVE_STREAMING_H
#define TW_PRIMITIVE_STREAMING_H

#include <math.h>

#include "primitive/relay.h"
#include "tune/machine.h"

/* How far ahead of its loads and stores a pass asks for memory, in bytes. */
enum { TW_PREFETCH_DISTANCE = 2048 };

/* Asks for `bytes` that lie `ahead` of a place. They need not be in its array. */
TW_ALWAYS_INLINE void tw_prefetch(const void *place, int64_t ahead, int bytes) {
#pragma GCC unroll 16
    for (int line = 0; line < bytes; line += TW_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)place + (uintptr_t)(ahead + line)));
}

/* A pass over `items`, with so many vector instructions and bytes moved for each. The two overlap,
 * though not fully. */
static inline tw_cost tw_streaming_cost(const tw_cpu_model *cpu, tw_isa isa, int64_t items,
                                        double instructions, double bytes) {
    const double setup_cycles = 100;
    const double cache_bytes = 1 << 20;
    const double cache_speedup = 6;
    double cycles = setup_cycles + instructions * (double)items / cpu->issue_rate[isa];
    double issuing = cycles / cpu->hertz;
    double moved = bytes * (double)items;
    double cached = TW_MIN(moved, cache_bytes);
    double moving = (moved - cached + cached / cache_speedup) / cpu->bytes_per_second;
    tw_cost cost = tw_share_among_threads(cpu, sqrt(issuing * issuing + moving * moving),
                                          (double)tw_block_count(items));
    if (moving > issuing)
        cost.bound = "bandwidth";
    return cost;
}

#endif
