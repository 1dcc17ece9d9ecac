/* Small helpers for host code and kernels alike. */
#ifndef TW_CORE_COMMON_H
#define TW_CORE_COMMON_H

#include <stdbool.h>
#include <stdint.h>

/* Marks a function that both the host and kernels call. */
#ifdef __CUDACC__
#define TW_SHARED static inline __device__
#else
#define TW_SHARED static inline
#endif

#define TW_ALWAYS_INLINE static inline __attribute__((always_inline))

/* These evaluate their arguments twice. */
#define TW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TW_CLAMP(x, low, high) TW_MAX(low, TW_MIN(x, high))
#define TW_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define TW_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

TW_SHARED int tw_popcount(uint32_t bits) {
#ifdef __CUDACC__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/* Further on in an array that may be NULL. */
TW_SHARED void *tw_past(const void *array, int64_t bytes) {
    return array ? (char *)array + bytes : (char *)array;
}

/* The position of the highest set bit, of which there must be one. */
TW_SHARED int tw_log2(uint32_t value) {
#ifdef __CUDACC__
    return 31 - __clz((int)value);
#else
    return 31 - __builtin_clz(value);
#endif
}

/* A product that fuses with no sum. The host's compiler has a flag for that. */
TW_SHARED double tw_times(double a, double b) {
#ifdef __CUDACC__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

/* A word with its lowest `count` bits set. Any count is allowed. */
TW_SHARED uint32_t tw_low_bits(int count) {
    return count >= 32 ? ~0U : count <= 0 ? 0 : (1U << count) - 1;
}

#endif
