/* Vectors of float64, and the rounding of scores in them. */
#ifndef TW_VITERBI_CPU_DOUBLES_H
#define TW_VITERBI_CPU_DOUBLES_H

#include "core/simd.h"
#include "viterbi/scores.h"

enum { DOUBLES = TW_LANES / 2 };

typedef double doubles __attribute__((vector_size(4 * TW_LANES), may_alias));
typedef int64_t longs __attribute__((vector_size(4 * TW_LANES), may_alias));

static inline doubles all_of(double number) {
    return number - (doubles){0};
}

/* a > b ? yes : no, which is `no` for a NaN. */
static inline doubles if_above(doubles a, doubles b, doubles yes, doubles no) {
#if defined(TW_SIMD_AVX512)
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_GT_OQ), no, yes);
#elif defined(TW_SIMD_AVX2)
    return _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_GT_OQ));
#else
    const longs above = a > b;
    return (doubles)(((longs)yes & above) | ((longs)no & ~above));
#endif
}

static inline doubles higher_doubles(doubles a, doubles b) {
#if defined(TW_SIMD_AVX512)
    return _mm512_max_pd(a, b);
#elif defined(TW_SIMD_AVX2)
    return _mm256_max_pd(a, b);
#elif defined(__SSE2__)
    return __builtin_ia32_maxpd(a, b);
#else
    return if_above(a, b, a, b);
#endif
}

/* Lanes of the low halves of a and b in turn, or of the high halves. */
static inline doubles interleave(doubles a, doubles b, bool high) {
#if defined(TW_SIMD_AVX512)
    return _mm512_permutex2var_pd(a, (__m512i)((longs){0, 8, 1, 9, 2, 10, 3, 11} + 4 * high), b);
#elif defined(TW_SIMD_AVX2)
    const doubles even = _mm256_unpacklo_pd(a, b);
    const doubles odd = _mm256_unpackhi_pd(a, b);
    return high ? _mm256_permute2f128_pd(even, odd, 0x31) : _mm256_permute2f128_pd(even, odd, 0x20);
#else
    return (doubles){a[high], b[high]};
#endif
}

/* Swaps the vectors of a square with its lanes. */
TW_ALWAYS_INLINE void transpose(doubles square[DOUBLES]) {
#pragma GCC unroll 3
    for (int turn = 1; turn < DOUBLES; turn *= 2) {
        doubles mixed[DOUBLES];
#pragma GCC unroll 8
        for (int i = 0; i < DOUBLES; i++)
            mixed[i] = interleave(square[i / 2], square[(DOUBLES + i) / 2], i % 2);
#pragma GCC unroll 8
        for (int i = 0; i < DOUBLES; i++)
            square[i] = mixed[i];
    }
}

static inline doubles nearest_integers(doubles x) {
#if defined(TW_SIMD_AVX512)
    return _mm512_roundscale_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(TW_SIMD_AVX2)
    return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
    /* From 2^52 on there are only integers. */
    const longs sign = (longs)x & INT64_MIN;
    const doubles shift = (doubles)((longs)all_of(0x1p52) | sign);
    return if_above(all_of(0x1p52), (doubles)((longs)x ^ sign), x + shift - shift, x);
#endif
}

/* These two are tw_on_grid and tw_raised. A `top` of NaN puts all at the floor. */
static inline doubles on_grid(doubles scores, double scale) {
    return if_above(scores, all_of(-TW_MAX_SCORE), nearest_integers(scores * scale),
                    all_of(-INFINITY));
}

static inline doubles raised(doubles scores, double scale, doubles top, double floor) {
    return higher_doubles(on_grid(scores, scale) - top, all_of(floor));
}

/* `good`, or NaN where a score is refused. */
static inline doubles if_valid(doubles scores, doubles good) {
    return if_above(all_of(TW_MAX_SCORE), scores, good, all_of(NAN));
}

#endif
