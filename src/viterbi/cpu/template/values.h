/* Vectors of the values of a trellis: int32 if NARROW, and else float64. */
#include "viterbi/cpu/doubles.h"
#include "viterbi/cpu/kernels.h"

#if NARROW
typedef int32_t value;
#else
typedef double value;
#endif

typedef value vector __attribute__((vector_size(4 * TW_LANES), may_alias));

enum { WIDTH = sizeof(vector) / sizeof(value), STRIPE = TW_STRIPE_VECTORS * WIDTH };

#define FLOOR ((value)tw_floor(NARROW))

static inline vector splat(value x) {
    return x - (vector){0};
}

/* a > b ? yes : no */
static inline vector where_above(vector a, vector b, vector yes, vector no) {
#if NARROW
    const vector above = a > b;
    return (yes & above) | (no & ~above);
#else
    return if_above(a, b, yes, no);
#endif
}

static inline vector higher(vector a, vector b) {
#if !NARROW
    return higher_doubles(a, b);
#elif defined(TW_SIMD_AVX512)
    return (vector)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined(TW_SIMD_AVX2)
    return (vector)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return where_above(a, b, a, b);
#endif
}

/* Bit i is whether a[i] > b[i]. */
static inline uint64_t lanes_above(vector a, vector b) {
#if defined(TW_SIMD_AVX512) && NARROW
    return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
#elif defined(TW_SIMD_AVX512)
    return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ);
#elif defined(TW_SIMD_AVX2) && NARROW
    return (uint64_t)_mm256_movemask_ps((__m256)(a > b));
#elif defined(TW_SIMD_AVX2)
    return (uint64_t)_mm256_movemask_pd((__m256d)(a > b));
#else
    uint64_t bits = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        bits |= (uint64_t)(a[lane] > b[lane]) << lane;
    return bits;
#endif
}

static inline value highest_lane(vector x) {
#if defined(TW_SIMD_AVX512) && NARROW
    return _mm512_reduce_max_epi32((__m512i)x);
#elif defined(TW_SIMD_AVX512)
    return _mm512_reduce_max_pd(x);
#else
    value highest = x[0];
    for (int lane = 1; lane < WIDTH; lane++)
        highest = TW_MAX(x[lane], highest);
    return highest;
#endif
}

static inline int pitch_of(int states) {
    return TW_CEIL_DIV(states, STRIPE) * STRIPE;
}

/* Raises `count` scores, and fills up a pitch with the floor. `room` has a pitch, and the scores
 * may be in it. */
static inline void raise_row(const double *scores, int count, double scale, double top,
                             double floor, double *room, value *row) {
    const int whole = count / DOUBLES * DOUBLES;
    const int pitch = pitch_of(count);
    for (int i = whole; i < pitch; i++)
        room[i] = i < count ? scores[i] : -INFINITY;
    for (int i = 0; i < pitch; i += DOUBLES) {
        typedef value part __attribute__((vector_size(DOUBLES * sizeof(value)), may_alias));
        doubles some;
        memcpy(&some, (i < whole ? scores : room) + i, sizeof some);
        *(part *)(row + i) = __builtin_convertvector(raised(some, scale, all_of(top), floor), part);
    }
}
