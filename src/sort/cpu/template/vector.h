/* Vectors of signed words. The portable baseline has no shuffle by a computed pattern, so its
 * vector is a single word, and the same code becomes a scalar sort that does not branch on keys. */
#ifndef TW_SORT_CPU_TEMPLATE_VECTOR_H
#define TW_SORT_CPU_TEMPLATE_VECTOR_H

#include "core/simd.h"
#include "sort/cpu/kernels.h"

#if WORD_BITS == 32
#define FOR_WORD(narrow, wide) narrow
#else
#define FOR_WORD(narrow, wide) wide
#endif

typedef FOR_WORD(int32_t, int64_t) word;
typedef FOR_WORD(uint32_t, uint64_t) unsigned_word;
#define WORD_MAX FOR_WORD(INT32_MAX, INT64_MAX)

#if TW_LANES == 4
#define LANES 1
typedef word vector;
#else
#define LANES (TW_LANES * 32 / WORD_BITS)
typedef word vector __attribute__((vector_size(4 * TW_LANES)));
#endif

#define UNROLLED _Pragma("GCC unroll 16")

TW_ALWAYS_INLINE vector splat(word value) {
    return (vector){0} + value;
}

TW_ALWAYS_INLINE vector load(const word *words) {
    vector v;
    memcpy(&v, words, sizeof v);
    return v;
}

TW_ALWAYS_INLINE void store(word *words, vector v) {
    memcpy(words, &v, sizeof v);
}

/* Each instruction set defines these. A mask has MASK_BITS for each lane.
 * above        the mask of the lanes where a > b.
 * sort_two     leaves the minima in a and the maxima in b.
 * load_some    and store_some touch `count` lanes at most, which may be any number.
 * arrange      moves the lanes of a mask to the top. The others keep their order. */
#if TW_LANES == 16

enum { MASK_BITS = 1 };
#define AVX512(name, suffix) FOR_WORD(_mm512_##name##_epi32##suffix, _mm512_##name##_epi64##suffix)
#define XOR3(a, b, c) ((a) ^ (b) ^ (c))

TW_ALWAYS_INLINE unsigned above(vector a, vector b) {
    return AVX512(cmpgt, _mask)((__m512i)a, (__m512i)b);
}

/* Intel has one port for minima and maxima of this width, and two for logic. */
TW_ALWAYS_INLINE void sort_two(vector *a, vector *b) {
    vector least = (vector)AVX512(min, )((__m512i)*a, (__m512i)*b);
    *b = (vector)TW_LOGIC(XOR3, *b, *a, least);
    *a = least;
}

TW_ALWAYS_INLINE unsigned first_lanes(int count) {
    return _bzhi_u32(~0U, TW_MAX(count, 0));
}

TW_ALWAYS_INLINE vector load_some(const word *words, int count, vector rest) {
    return (vector)AVX512(mask_loadu, )((__m512i)rest, first_lanes(count), words);
}

TW_ALWAYS_INLINE void store_some(word *words, int count, vector v) {
    AVX512(mask_storeu, )(words, first_lanes(count), (__m512i)v);
}

#elif TW_LANES == 8

enum { MASK_BITS = WORD_BITS / 32 };

TW_ALWAYS_INLINE unsigned above(vector a, vector b) {
    return (unsigned)_mm256_movemask_ps((__m256)(a > b));
}

TW_ALWAYS_INLINE void sort_two(vector *a, vector *b) {
#if WORD_BITS == 32
    vector least = (vector)_mm256_min_epi32((__m256i)*a, (__m256i)*b);
    *b = (vector)_mm256_max_epi32((__m256i)*a, (__m256i)*b);
    *a = least;
#else
    vector change = (*a ^ *b) & (*a > *b);
    *a ^= change;
    *b ^= change;
#endif
}

TW_ALWAYS_INLINE __m256i first_lanes(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count * MASK_BITS),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

TW_ALWAYS_INLINE vector load_some(const word *words, int count, vector rest) {
    __m256i lanes = first_lanes(count);
    return (vector)_mm256_maskload_epi32((const int *)words, lanes) | (rest & ~(vector)lanes);
}

/* A masked store is slow on AMD. */
TW_ALWAYS_INLINE void store_some(word *words, int count, vector v) {
    if (count >= LANES)
        store(words, v);
    else if (count > 0)
        _mm256_maskstore_epi32((int *)words, first_lanes(count), (__m256i)v);
}

#else

enum { MASK_BITS = 1 };

TW_ALWAYS_INLINE unsigned above(vector a, vector b) {
    return a > b;
}

TW_ALWAYS_INLINE void sort_two(vector *a, vector *b) {
    vector least = TW_MIN(*a, *b);
    *b ^= *a ^ least;
    *a = least;
}

TW_ALWAYS_INLINE vector load_some(const word *words, int count, vector rest) {
    return count > 0 ? *words : rest;
}

TW_ALWAYS_INLINE void store_some(word *words, int count, vector v) {
    if (count > 0)
        *words = v;
}

#endif

TW_ALWAYS_INLINE int64_t lanes_in(unsigned mask) {
    return LANES == 1 ? mask : __builtin_popcountll(mask) / MASK_BITS;
}

#if LANES == 1

TW_ALWAYS_INLINE vector arrange(vector v, unsigned mask) {
    (void)mask;
    return v;
}

#elif LANES == 16

/* In registers, because compressing into memory is slow on AMD. */
TW_ALWAYS_INLINE vector arrange(vector v, unsigned mask) {
    const __m512i backward = _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m512i top = _mm512_mask_compress_epi32((__m512i)v, mask, (__m512i)v);
    return (vector)_mm512_mask_compress_epi32(_mm512_permutexvar_epi32(backward, top),
                                              _knot_mask16(mask), (__m512i)v);
}

#else

/* For each mask of 8 bits, the lane that each place takes, in four bits. */
#define SET_BELOW(m, i) __builtin_popcount((m) & ((1 << (i)) - 1))
#define MOVE(m, i)                                                                                 \
    (i##U << 4 * ((m) >> (i)&1 ? 8 - SET_BELOW(m, 8) + SET_BELOW(m, i) : SET_BELOW(~(m), i)))
#define MOVES(m)                                                                                   \
    (MOVE(m, 1) | MOVE(m, 2) | MOVE(m, 3) | MOVE(m, 4) | MOVE(m, 5) | MOVE(m, 6) | MOVE(m, 7))
#define MOVES4(m) MOVES(m), MOVES((m) + 1), MOVES((m) + 2), MOVES((m) + 3)
#define MOVES16(m) MOVES4(m), MOVES4((m) + 4), MOVES4((m) + 8), MOVES4((m) + 12)
#define MOVES64(m) MOVES16(m), MOVES16((m) + 16), MOVES16((m) + 32), MOVES16((m) + 48)
static const uint32_t arrangements[256] = {MOVES64(0), MOVES64(64), MOVES64(128), MOVES64(192)};

TW_ALWAYS_INLINE vector arrange(vector v, unsigned mask) {
    tw_u32v lanes = tw_splat(arrangements[mask]);
#if TW_LANES == 16
    return (vector)_mm512_permutexvar_epi64(
        _mm512_srlv_epi64((__m512i)lanes, _mm512_setr_epi64(0, 4, 8, 12, 16, 20, 24, 28)),
        (__m512i)v);
#else
    return (vector)_mm256_permutevar8x32_epi32(
        (__m256i)v, (__m256i)(lanes >> (tw_u32v){0, 4, 8, 12, 16, 20, 24, 28}));
#endif
}

#endif

#endif
