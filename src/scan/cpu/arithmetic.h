/* A scan's arithmetic on vectors, and the conversions between its items and its words. */
#ifndef TW_SCAN_CPU_ARITHMETIC_H
#define TW_SCAN_CPU_ARITHMETIC_H

#include "primitive/words.h"
#include "scan/cpu/tile.h"

typedef double double_vector __attribute__((vector_size(sizeof(tw_u32v))));
typedef float float_half_vector __attribute__((vector_size(sizeof(tw_u32v) / 2)));

/* Constants in each copy of the kernel. */
typedef struct {
    tw_scan_kind kind;
    int item_size;
    int size; /* of a word */
    bool segmented;
} flavour;

#define CHOOSE(mask, a, b) (((mask) & (a)) | (~(mask) & (b)))

TW_ALWAYS_INLINE tw_u32v choose(tw_u32v mask, tw_u32v a, tw_u32v b) {
    return TW_LOGIC(CHOOSE, mask, a, b);
}

TW_ALWAYS_INLINE tw_u32v highest(int size, tw_u32v a, tw_u32v b) {
#if defined(TW_SIMD_AVX512)
    return (tw_u32v)(size == 4 ? _mm512_max_epi32((__m512i)a, (__m512i)b)
                               : _mm512_max_epi64((__m512i)a, (__m512i)b));
#elif defined(TW_SIMD_AVX2)
    if (size == 4)
        return (tw_u32v)_mm256_max_epi32((__m256i)a, (__m256i)b);
    return (tw_u32v)_mm256_blendv_pd((__m256d)b, (__m256d)a, (__m256d)tw_words_greater(8, a, b));
#else
    return choose(tw_words_greater(size, a, b), a, b);
#endif
}

TW_ALWAYS_INLINE tw_u32v combine(flavour f, tw_u32v a, tw_u32v b) {
    if (f.kind == TW_SCAN_ADD_FLOATS)
        return (tw_u32v)((double_vector)a + (double_vector)b);
    return f.kind == TW_SCAN_ADD ? tw_words_add(f.size, a, b) : highest(f.size, a, b);
}

/* What combining leaves unchanged: 0, -0 or the lowest rank. */
TW_ALWAYS_INLINE uint64_t identity(flavour f) {
    return f.kind == TW_SCAN_ADD ? 0 : tw_word_sign(f.size);
}

TW_ALWAYS_INLINE tw_u32v widen(float_half_vector floats) {
#if defined(TW_SIMD_AVX512) /* GCC would convert the two halves apart */
    return (tw_u32v)_mm512_cvtps_pd((__m256)floats);
#elif defined(TW_SIMD_AVX2)
    return (tw_u32v)_mm256_cvtps_pd((__m128)floats);
#else
    return (tw_u32v) __builtin_convertvector(floats, double_vector);
#endif
}

TW_ALWAYS_INLINE tw_u32v load_items(flavour f, const char *items) {
    if (f.item_size == f.size)
        return tw_load((const uint32_t *)items);
    float_half_vector floats;
    memcpy(&floats, items, sizeof floats);
    return widen(floats);
}

TW_ALWAYS_INLINE void store_items(flavour f, char *items, tw_u32v words) {
    if (f.kind == TW_SCAN_ADD_FLOATS) {
        double_vector sums = (double_vector)words;
        /* NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself */
        tw_u32v nan = (tw_u32v)(sums != sums);
        words = CHOOSE(nan, tw_words_of(8, TW_NAN64), words); /* which narrows to TW_NAN32 */
    }
    if (f.item_size == f.size) {
        memcpy(items, &words, sizeof words);
        return;
    }
    float_half_vector floats = __builtin_convertvector((double_vector)words, float_half_vector);
    memcpy(items, &floats, sizeof floats);
}

/* tw_rank and tw_unrank, with the top bit inverted: every instruction set compares signed words. */
TW_ALWAYS_INLINE tw_u32v rank(int size, tw_order order, tw_u32v words) {
    const tw_u32v flip = tw_words_of(size, order.flip ^ tw_word_sign(size));
    const tw_u32v top = tw_words_of(size, tw_word_sign(size) - 1);
    if (!order.floating)
        return words ^ flip;
    tw_u32v infinity = tw_words_of(size, size == 4 ? TW_INFINITY32 : TW_INFINITY64);
    tw_u32v nan = tw_words_greater(size, words & top, infinity);
    return CHOOSE(nan, top, tw_words_unfold(size, words, top) ^ flip);
}

TW_ALWAYS_INLINE tw_u32v unrank(int size, tw_order order, tw_u32v ranks) {
    const tw_u32v words = ranks ^ tw_words_of(size, order.flip ^ tw_word_sign(size));
    const tw_u32v top = tw_words_of(size, tw_word_sign(size) - 1);
    if (!order.floating)
        return words;
    tw_u32v nan = tw_words_greater(size, ranks, tw_words_of(size, tw_word_sign(size) - 2));
    return CHOOSE(nan, tw_words_of(size, size == 4 ? TW_NAN32 : TW_NAN64),
                  tw_words_unfold(size, words, top));
}

#endif
