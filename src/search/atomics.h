/* Relaxed atomic operations, on either device. tw_search_raise returns what was there. */
#ifndef TW_SEARCH_ATOMICS_H
#define TW_SEARCH_ATOMICS_H

#include "core/common.h"

#ifdef __CUDACC__
#define TW_SEARCH_LOAD(place) __ldcg(place)
#define TW_SEARCH_ADD(place, amount) atomicAdd(place, amount)
TW_SHARED void tw_search_lower(int32_t *bound, int32_t to) {
    atomicMin(bound, to);
}
TW_SHARED unsigned long long tw_search_raise(unsigned long long *place, unsigned long long to) {
    const unsigned long long seen = TW_SEARCH_LOAD(place);
    return to > seen ? atomicMax(place, to) : seen;
}
#else
#define TW_SEARCH_LOAD(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define TW_SEARCH_ADD(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_RELAXED)
TW_SHARED void tw_search_lower(int32_t *bound, int32_t to) {
    int32_t seen = TW_SEARCH_LOAD(bound);
    while (to < seen &&
           !__atomic_compare_exchange_n(bound, &seen, to, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}
TW_SHARED unsigned long long tw_search_raise(unsigned long long *place, unsigned long long to) {
    unsigned long long seen = TW_SEARCH_LOAD(place);
    while (to > seen &&
           !__atomic_compare_exchange_n(place, &seen, to, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return seen;
}
#endif

#endif
