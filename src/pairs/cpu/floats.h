/* Vectors of float32 for the kernels, and the terms of meeting.h on them. */
#ifndef TW_PAIRS_CPU_FLOATS_H
#define TW_PAIRS_CPU_FLOATS_H

#include "pairs/meeting.h"
#include "primitive/words.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { TW_CELL_VECTORS = TW_FAN / TW_LANES };

typedef float tw_f32v __attribute__((vector_size(sizeof(tw_u32v))));

/* A tw_view for each lane. */
typedef struct tw_views {
    tw_f32v x, y, z, base;
} tw_views;

static inline tw_f32v tw_floats_at(const void *unaligned, int vector) {
    return (tw_f32v)tw_load((const uint32_t *)unaligned + vector * TW_LANES);
}

static inline tw_f32v tw_scaled_sum(tw_f32v a, float b, tw_f32v c) {
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(a, _mm512_set1_ps(b), c);
#elif defined(__FMA__) && TW_LANES == 8
    return _mm256_fmadd_ps(a, _mm256_set1_ps(b), c);
#else
    return a * b + c;
#endif
}

/* The sign bit of each lane. */
static inline uint32_t tw_signs(tw_f32v vector) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)vector);
#elif defined(__AVX2__) && TW_LANES == 8
    return (uint32_t)_mm256_movemask_ps(vector);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps(vector);
#else
    const tw_u32v bits = (tw_u32v)vector >> 31 << (tw_u32v){0, 1, 2, 3};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* A bit for each lane that is below a limit. */
static inline uint32_t tw_lanes_below(tw_f32v vector, float limit) {
#if defined(__AVX512F__)
    return _mm512_cmp_ps_mask(vector, _mm512_set1_ps(limit), _CMP_LT_OQ);
#else
    return tw_signs(vector - limit);
#endif
}

static inline tw_u32v tw_lesser(tw_u32v a, tw_u32v b) {
#if defined(__AVX512F__)
    return (tw_u32v)_mm512_min_epu32((__m512i)a, (__m512i)b);
#elif defined(__AVX2__) && TW_LANES == 8
    return (tw_u32v)_mm256_min_epu32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (tw_u32v)(a < b));
#endif
}

/* Each lane has the high half of `low` in its low half, and that of `high` in its high half. */
static inline tw_u32v tw_high_halves(tw_u32v low, tw_u32v high) {
#if defined(__AVX512F__)
    const __m512i moves = _mm512_set4_epi32(0x0F0E, 0x0B0A, 0x0706, 0x0302);
    return (tw_u32v)_mm512_mask_shuffle_epi8((__m512i)high, 0x3333333333333333, (__m512i)low,
                                             moves);
#elif defined(__AVX2__) && TW_LANES == 8
    return (tw_u32v)_mm256_blend_epi16((__m256i)(low >> 16), (__m256i)high, 0xAA);
#else
    return low >> 16 | (high & 0xFFFF0000);
#endif
}

static inline tw_u32v tw_lesser_halves(tw_u32v a, tw_u32v b) {
#if defined(__AVX512F__)
    return (tw_u32v)_mm512_min_epu16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__) && TW_LANES == 8
    return (tw_u32v)_mm256_min_epu16((__m256i)a, (__m256i)b);
#else
    typedef uint16_t halves __attribute__((vector_size(sizeof a)));
    return b ^ ((a ^ b) & (tw_u32v)((halves)a < (halves)b));
#endif
}

/* tw_point_view for one vector of a cell's points. */
static inline tw_views tw_point_views(const tw_cell *cell, int vector, tw_view view) {
    const tw_f32v x = tw_floats_at(cell->x, vector);
    const tw_f32v y = tw_floats_at(cell->y, vector);
    const tw_f32v z = tw_floats_at(cell->z, vector);
    const tw_f32v rest =
        tw_scaled_sum(y, view.y, tw_scaled_sum(z, view.z, tw_floats_at(cell->square, vector)));
    return (tw_views){x + view.x / 2, y + view.y / 2, z + view.z / 2,
                      tw_scaled_sum(x, view.x, rest) + view.base};
}

/* tw_pair_terms for a point of the home and a vector of others. */
static inline tw_f32v tw_terms_with(const tw_view *home, tw_views points) {
    const tw_f32v rest = tw_scaled_sum(points.z, home->z, points.base + home->base);
    return tw_scaled_sum(points.x, home->x, tw_scaled_sum(points.y, home->y, rest));
}

#endif
