/* Vectors for the *_simd.c sources, each of which is compiled once for every instruction set. They
 * are the compiler's vector types, so C's operators work on them; only what those cannot say is
 * written per instruction set, here. */
#ifndef TW_CORE_SIMD_H
#define TW_CORE_SIMD_H

#include <string.h>

#include "core/common.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* TW_SIMD_NAME gives a function of a SIMD source the name of this instruction set's copy. */
#if defined(TW_SIMD_AVX512)
#define TW_LANES 16
#define TW_SIMD_NAME(name) name##_avx512
#elif defined(TW_SIMD_AVX2)
#define TW_LANES 8
#define TW_SIMD_NAME(name) name##_avx2
#else
#define TW_LANES 4
#define TW_SIMD_NAME(name) name##_portable
#endif

typedef uint32_t tw_u32v __attribute__((vector_size(4 * TW_LANES)));

/* Applies a bitwise formula, given as a macro of three arguments: one instruction in AVX-512. */
#ifdef __AVX512F__
#define TW_LOGIC(FORMULA, a, b, c)                                                                 \
    ((tw_u32v)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c),                  \
                                        FORMULA(0xF0, 0xCC, 0xAA) & 0xFF))
#else
#define TW_LOGIC(FORMULA, a, b, c) FORMULA(a, b, c)
#endif

/* a & ~b. Written with operators, two of these with one b become three instructions. */
static inline tw_u32v tw_and_not(tw_u32v a, tw_u32v b) {
#if defined(__AVX2__) && TW_LANES == 8
    return (tw_u32v)_mm256_andnot_si256((__m256i)b, (__m256i)a);
#else
    return a & ~b;
#endif
}

static inline tw_u32v tw_splat(uint32_t value) {
    return (tw_u32v){0} + value;
}

static inline tw_u32v tw_load(const uint32_t *unaligned) {
    tw_u32v vector;
    memcpy(&vector, unaligned, sizeof vector);
    return vector;
}

/* Moves every lane down by one. Lane 0 drops out and `incoming` enters at the top. */
static inline tw_u32v tw_shift_lanes(tw_u32v vector, uint32_t incoming) {
#if defined(__AVX512F__)
    return (tw_u32v)_mm512_alignr_epi32((__m512i)tw_splat(incoming), (__m512i)vector, 1);
#elif defined(__AVX2__) && TW_LANES == 8
    __m256i moved =
        _mm256_permutevar8x32_epi32((__m256i)vector, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    return (tw_u32v)_mm256_blend_epi32(moved, (__m256i)tw_splat(incoming), 0x80);
#else
    for (int lane = 0; lane + 1 < TW_LANES; lane++)
        vector[lane] = vector[lane + 1];
    vector[TW_LANES - 1] = incoming;
    return vector;
#endif
}

/* Bit i of the result is bit `bit` of byte i, for 32 bytes. */
static inline uint32_t tw_gather_bit(const uint8_t *bytes, int bit) {
#ifdef __AVX2__
    __m256i block = _mm256_loadu_si256((const __m256i *)bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_sllv_epi32(block, _mm256_set1_epi32(7 - bit)));
#else
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "byte 0 is taken to be the lowest");
    uint32_t bits = 0;
    for (int i = 0; i < 32; i += 8) {
        uint64_t eight;
        memcpy(&eight, bytes + i, sizeof eight);
        bits |= (uint32_t)((eight >> bit & 0x0101010101010101U) * 0x0102040810204080U >> 56) << i;
    }
    return bits;
#endif
}

/* Takes byte number `byte` of each of 32 words. */
static inline void tw_narrow(const uint32_t *words, int byte, uint8_t *bytes) {
#ifdef __AVX2__
    __m256i parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = _mm256_srli_epi32(_mm256_loadu_si256((const __m256i *)words + i), 8 * byte) &
                   _mm256_set1_epi32(0xFF);
    /* Packing interleaves the halves of its operands, which the permutation undoes. */
    __m256i packed = _mm256_packus_epi16(_mm256_packus_epi32(parts[0], parts[1]),
                                         _mm256_packus_epi32(parts[2], parts[3]));
    _mm256_storeu_si256((__m256i *)bytes, _mm256_permutevar8x32_epi32(
                                              packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    for (int i = 0; i < 32; i++)
        bytes[i] = (uint8_t)(words[i] >> 8 * byte);
#endif
}

/* Whether all of 32 bytes are in a set of ASCII codes. Code c is bit c / 16 of set[c % 16]. */
static inline bool tw_all_in_set(const uint8_t *bytes, const uint8_t set[16]) {
#ifdef __AVX2__
    __m256i block = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)set));
    __m256i high = _mm256_srli_epi16(block, 4) & _mm256_set1_epi8(15);
    __m256i bit = _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)0x8040201008040201U), high);
    return _mm256_testc_si256(_mm256_shuffle_epi8(table, block), bit);
#else
    unsigned all = 1;
    for (int i = 0; i < 32; i++)
        all &= (unsigned)set[bytes[i] % 16] >> bytes[i] / 16;
    return all;
#endif
}

#endif
