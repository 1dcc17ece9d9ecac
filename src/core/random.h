/* Seeded random numbers (SplitMix64) that are the same on every machine. */
#ifndef TW_CORE_RANDOM_H
#define TW_CORE_RANDOM_H

#include <stdint.h>

static inline uint64_t tw_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* From 0 up to, and not including, 1. */
static inline double tw_random_fraction(uint64_t *state) {
    return (double)(tw_random(state) >> 11) * 0x1p-53;
}

/* From 0 up to, and not including, `bound`. */
static inline int tw_random_below(uint64_t *state, int bound) {
    return (int)((tw_random(state) >> 32) * (uint64_t)bound >> 32);
}

#endif
