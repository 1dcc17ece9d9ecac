/* Vectors whose words are 4 or 8 bytes, for the *_simd.c sources. `size` is always a constant. */
#ifndef TW_PRIMITIVE_WORDS_H
#define TW_PRIMITIVE_WORDS_H

#include "core/simd.h"

typedef int32_t tw_signed32v __attribute__((vector_size(sizeof(tw_u32v))));
typedef int64_t tw_signed64v __attribute__((vector_size(sizeof(tw_u32v))));
typedef uint64_t tw_unsigned64v __attribute__((vector_size(sizeof(tw_u32v))));

TW_ALWAYS_INLINE int tw_words_per_vector(int size) {
    return (int)sizeof(tw_u32v) / size;
}

TW_ALWAYS_INLINE uint64_t tw_word_sign(int size) {
    return UINT64_C(1) << (8 * size - 1);
}

TW_ALWAYS_INLINE tw_u32v tw_words_of(int size, uint64_t word) {
    return size == 4 ? tw_splat((uint32_t)word) : (tw_u32v)((tw_unsigned64v){0} + word);
}

TW_ALWAYS_INLINE tw_u32v tw_words_add(int size, tw_u32v a, tw_u32v b) {
    return size == 4 ? a + b : (tw_u32v)((tw_unsigned64v)a + (tw_unsigned64v)b);
}

/* All ones where a > b, as signed integers. */
TW_ALWAYS_INLINE tw_u32v tw_words_greater(int size, tw_u32v a, tw_u32v b) {
#if defined(__SSE2__) && !defined(__SSE4_2__)
    if (size == 8) { /* which has no instruction here: the sign of b - a, unless that overflows */
        tw_signed64v difference = (tw_signed64v)((tw_unsigned64v)b - (tw_unsigned64v)a);
        tw_signed64v overflow = (tw_signed64v)(a ^ b) & (difference ^ (tw_signed64v)b);
        return (tw_u32v)((difference ^ overflow) >> 63);
    }
#endif
    return size == 4 ? (tw_u32v)((tw_signed32v)a > (tw_signed32v)b)
                     : (tw_u32v)((tw_signed64v)a > (tw_signed64v)b);
}

/* Inverts `bits` in the negative words. With all bits but the sign, that is tw_unfold. */
TW_ALWAYS_INLINE tw_u32v tw_words_unfold(int size, tw_u32v words, tw_u32v bits) {
    tw_u32v negative =
        size == 4 ? (tw_u32v)((tw_signed32v)words >> 31) : (tw_u32v)((tw_signed64v)words >> 63);
    return words ^ (negative & bits);
}

#endif
