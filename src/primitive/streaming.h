/* What a pass over arrays costs on the CPU. */
#ifndef TW_PRIMITIVE_STREAMING_H
#define TW_PRIMITIVE_STREAMING_H

#include "primitive/relay.h"
#include "tune/variant.h"

/* How far ahead of its loads and stores a pass asks for memory, in bytes. */
enum { TW_PREFETCH_DISTANCE = 2048 };

/* Asks for `bytes` that lie `ahead` of a place. They need not be in its array. */
TW_ALWAYS_INLINE void tw_prefetch(const void *place, int64_t ahead, int bytes) {
#pragma GCC unroll 16
    for (int line = 0; line < bytes; line += TW_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)place + (uintptr_t)(ahead + line)));
}

/* The parameter of a pass that says how it stores: through the caches, or through a spout. */
enum { TW_CACHED_STORES = 1, TW_BYPASSING_STORES = 2 };
/* clang-format off */
#define TW_STORES_PARAMETER {"stores", {TW_CACHED_STORES, TW_BYPASSING_STORES}}
/* clang-format on */

static inline bool tw_bypasses(const tw_setting *setting) {
    return setting->values[0] == TW_BYPASSING_STORES;
}

/* What a pass does for each item. */
typedef struct tw_item_work {
    double cycles;
    double read, written; /* bytes */
    bool in_place;
    double shared_cycles; /* if several threads do the pass */
} tw_item_work;

tw_cost tw_streaming_cost(const tw_cpu_model *cpu, int64_t items, tw_item_work work,
                          const tw_setting *setting);

#endif
