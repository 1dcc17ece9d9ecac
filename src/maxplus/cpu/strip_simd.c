/* A tile of c stays in registers while the strip of b passes. Each entry of a is spread over a
 * vector and added to a row of the strip. The type is a constant wherever these are inlined. */
#include "core/simd.h"
#include "maxplus/cpu/strip.h"
#include "primitive/values.h"

typedef int32_t i32v __attribute__((vector_size(sizeof(tw_u32v))));
typedef uint64_t u64v __attribute__((vector_size(sizeof(tw_u32v))));
typedef float f32v __attribute__((vector_size(sizeof(tw_u32v))));
typedef double f64v __attribute__((vector_size(sizeof(tw_u32v))));

TW_ALWAYS_INLINE tw_u32v spread(tw_type type, tw_value value) {
    return type == TW_FLOAT64 ? (tw_u32v)((u64v){0} + value.uint64) : tw_splat(value.uint32);
}

TW_ALWAYS_INLINE tw_u32v add(tw_type type, tw_u32v x, tw_u32v y) {
    return type == TW_INT32     ? x + y
           : type == TW_FLOAT32 ? (tw_u32v)((f32v)x + (f32v)y)
                                : (tw_u32v)((f64v)x + (f64v)y);
}

/* Where the sum is NaN, this is `best`. */
TW_ALWAYS_INLINE tw_u32v larger(tw_type type, tw_u32v sum, tw_u32v best) {
#if defined(TW_SIMD_AVX512)
    return type == TW_INT32     ? (tw_u32v)_mm512_max_epi32((__m512i)sum, (__m512i)best)
           : type == TW_FLOAT32 ? (tw_u32v)_mm512_max_ps((__m512)sum, (__m512)best)
                                : (tw_u32v)_mm512_max_pd((__m512d)sum, (__m512d)best);
#elif defined(TW_SIMD_AVX2)
    return type == TW_INT32     ? (tw_u32v)_mm256_max_epi32((__m256i)sum, (__m256i)best)
           : type == TW_FLOAT32 ? (tw_u32v)_mm256_max_ps((__m256)sum, (__m256)best)
                                : (tw_u32v)_mm256_max_pd((__m256d)sum, (__m256d)best);
#else
    const tw_u32v wins = type == TW_INT32     ? (tw_u32v)((i32v)sum > (i32v)best)
                         : type == TW_FLOAT32 ? (tw_u32v)((f32v)sum > (f32v)best)
                                              : (tw_u32v)((f64v)sum > (f64v)best);
    return (sum & wins) | (best & ~wins);
#endif
}

/* Copies the part of a vector that lies within `bytes`. */
TW_ALWAYS_INLINE void copy_vector(void *to, const void *from, int bytes) {
    if (bytes >= (int)sizeof(tw_u32v))
        memcpy(to, from, sizeof(tw_u32v));
    else if (bytes > 0)
        memcpy(to, from, (size_t)bytes);
}

TW_ALWAYS_INLINE void multiply_tile(const tw_maxplus_strip *strip, tw_type type, int first_row,
                                    int rows) {
    const int size = tw_type_size(type);
    const char *a = strip->a + first_row * strip->a_stride;
    tw_u32v best[TW_STRIP_TILE_ROWS][TW_STRIP_VECTORS];
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < TW_STRIP_VECTORS; j++)
            best[i][j] = spread(type, tw_extreme(type, false));
    for (int k = 0; k < strip->depth; k++) {
        const uint32_t *b = (const uint32_t *)(strip->b + k * strip->b_stride);
        for (int i = 0; i < rows; i++) {
            const tw_u32v entry = spread(type, tw_get_value(a + i * strip->a_stride, size, k));
            for (int j = 0; j < TW_STRIP_VECTORS; j++)
                best[i][j] = larger(type, add(type, entry, tw_load(b + j * TW_LANES)), best[i][j]);
        }
    }
#pragma GCC unroll 8
    for (int v = 0; v < rows * TW_STRIP_VECTORS; v++) {
        const int i = v / TW_STRIP_VECTORS;
        const int j = v % TW_STRIP_VECTORS;
        const int start = TW_MIN(j * (int)sizeof(tw_u32v), strip->bytes);
        char *c = strip->c + (first_row + i) * strip->c_stride + start;
        tw_u32v held = best[i][j];
        if (!strip->first)
            copy_vector(&held, c, strip->bytes - start);
        held = add(type, larger(type, best[i][j], held), tw_splat(0)); /* -0 becomes +0 */
        copy_vector(c, &held, strip->bytes - start);
    }
}

TW_ALWAYS_INLINE void multiply_strip(tw_maxplus_strip strip, tw_type type) {
    int row = 0;
    for (; row + TW_STRIP_TILE_ROWS <= strip.rows; row += TW_STRIP_TILE_ROWS)
        multiply_tile(&strip, type, row, TW_STRIP_TILE_ROWS);
    for (; row < strip.rows; row++)
        multiply_tile(&strip, type, row, 1);
}

void TW_SIMD_NAME(tw_maxplus_strip)(const tw_maxplus_strip *strip) {
    if (strip->type == TW_INT32)
        multiply_strip(*strip, TW_INT32);
    else if (strip->type == TW_FLOAT32)
        multiply_strip(*strip, TW_FLOAT32);
    else
        multiply_strip(*strip, TW_FLOAT64);
}
