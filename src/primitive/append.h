/* Compaction within a vector, for the *_simd.c sources. */
#ifndef TW_PRIMITIVE_APPEND_H
#define TW_PRIMITIVE_APPEND_H

#include "primitive/words.h"

#ifdef TW_SIMD_AVX2
/* For each set of 8 lanes, its members in order, a nibble each. */
#define MEMBER(set, lane)                                                                          \
    (((set) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((set) & ((1 << (lane)) - 1)))
#define MEMBERS(set)                                                                               \
    (MEMBER(set, 1) | MEMBER(set, 2) | MEMBER(set, 3) | MEMBER(set, 4) | MEMBER(set, 5) |          \
     MEMBER(set, 6) | MEMBER(set, 7))
#define SETS4(set) MEMBERS(set), MEMBERS((set) + 1), MEMBERS((set) + 2), MEMBERS((set) + 3)
#define SETS16(set) SETS4(set), SETS4((set) + 4), SETS4((set) + 8), SETS4((set) + 12)
#define SETS64(set) SETS16(set), SETS16((set) + 16), SETS16((set) + 32), SETS16((set) + 48)
static const uint32_t members[] = {SETS64(0), SETS64(64), SETS64(128), SETS64(192)};

/* The same for each set of 4 pairs of lanes. */
#define PAIRS4(set) MEMBERS(set), MEMBERS((set) + 3), MEMBERS((set) + 12), MEMBERS((set) + 15)
static const uint32_t pair_members[] = {PAIRS4(0), PAIRS4(0x30), PAIRS4(0xC0), PAIRS4(0xF0)};
#endif

/* Writes the words of a vector that the low bits of `flags` choose, and returns where they end.
 * It may write anything in the rest of a vector's room. */
TW_ALWAYS_INLINE char *tw_append_words(int size, char *output, tw_u32v words, uint32_t flags) {
    flags &= tw_low_bits(tw_words_per_vector(size));
#if defined(TW_SIMD_AVX512)
    /* Compressing straight to memory is many times slower on some CPUs, and the zeroing form waits
     * for its destination on others. */
    const __m512i all = (__m512i)words;
    _mm512_storeu_si512(output, size == 4 ? _mm512_mask_compress_epi32(all, (__mmask16)flags, all)
                                          : _mm512_mask_compress_epi64(all, (__mmask8)flags, all));
    return output + size * tw_popcount(flags);
#elif defined(TW_SIMD_AVX2)
    tw_u32v lanes = tw_splat(size == 4 ? members[flags] : pair_members[flags]) >>
                    (tw_u32v){0, 4, 8, 12, 16, 20, 24, 28};
    _mm256_storeu_si256((__m256i *)output,
                        _mm256_permutevar8x32_epi32((__m256i)words, (__m256i)lanes));
    return output + size * tw_popcount(flags);
#else
#pragma GCC unroll 4
    for (int i = 0; i < tw_words_per_vector(size); i++, flags >>= 1) {
        memcpy(output, (const char *)&words + i * size, (size_t)size);
        output += (flags & 1) * (size_t)size;
    }
    return output;
#endif
}

/* The same for one of several vectors of 4-byte words that have the same flags. The compiler then
 * works out their order once. */
TW_ALWAYS_INLINE void tw_append_alike(void *output, tw_u32v words, uint32_t flags) {
#if defined(TW_SIMD_AVX512)
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i chosen = _mm512_mask_compress_epi32(lanes, (__mmask16)flags, lanes);
    _mm512_storeu_si512(output, _mm512_permutexvar_epi32(chosen, (__m512i)words));
#else
    tw_append_words(4, output, words, flags);
#endif
}

#endif
