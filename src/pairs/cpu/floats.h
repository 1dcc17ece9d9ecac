/* Vectors of float32 for the kernels, and the terms of meeting.h on them. */
#ifndef TW_PAIRS_CPU_FLOATS_H
#define TW_PAIRS_CPU_FLOATS_H

#include "core/simd.h"
#include "pairs/meeting.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { TW_CELL_VECTORS = TW_FAN / TW_LANES };

typedef float tw_f32v __attribute__((vector_size(4 * TW_LANES), may_alias));
typedef int32_t tw_i32v __attribute__((vector_size(4 * TW_LANES), may_alias));

/* The tw_view of each point of a cell. */
typedef struct tw_views {
    _Alignas(tw_f32v) float x[TW_FAN], y[TW_FAN], z[TW_FAN], base[TW_FAN];
} tw_views;

static inline tw_f32v tw_vector_at(const float *aligned, int vector) {
    return ((const tw_f32v *)aligned)[vector];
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

static inline tw_u32v tw_lesser(tw_u32v a, tw_u32v b) {
#if defined(__AVX512F__)
    return (tw_u32v)_mm512_min_epu32((__m512i)a, (__m512i)b);
#elif defined(__AVX2__) && TW_LANES == 8
    return (tw_u32v)_mm256_min_epu32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (tw_u32v)(a < b));
#endif
}

static inline void tw_view_home(const tw_cell *cell, float scale, tw_views *home) {
    for (int point = 0; point < TW_FAN; point++) {
        const tw_view view = tw_home_view(cell, point, scale);
        home->x[point] = view.x;
        home->y[point] = view.y;
        home->z[point] = view.z;
        home->base[point] = view.base;
    }
}

static inline void tw_view_points(const tw_cell *restrict cell, tw_view view,
                                  tw_views *restrict points) {
    for (int i = 0; i < TW_FAN; i++) {
        const tw_view point =
            tw_point_view(view, cell->x[i], cell->y[i], cell->z[i], cell->square[i]);
        points->x[i] = point.x;
        points->y[i] = point.y;
        points->z[i] = point.z;
        points->base[i] = point.base;
    }
}

/* tw_pair_terms for a vector of the home's points and one other point. */
static inline tw_f32v tw_terms_with(const tw_views *home, int vector, const tw_views *points,
                                    int point) {
    tw_f32v sum = tw_vector_at(home->base, vector) + points->base[point];
    sum = tw_scaled_sum(tw_vector_at(home->z, vector), points->z[point], sum);
    sum = tw_scaled_sum(tw_vector_at(home->y, vector), points->y[point], sum);
    return tw_scaled_sum(tw_vector_at(home->x, vector), points->x[point], sum);
}

#endif
