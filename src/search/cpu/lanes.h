/* Vectors whose lanes have 8, 16 or 32 bits. */
#ifndef TW_SEARCH_CPU_LANES_H
#define TW_SEARCH_CPU_LANES_H

#include "core/simd.h"

typedef uint8_t tw_u8v __attribute__((vector_size(sizeof(tw_u32v))));
typedef int8_t tw_i8v __attribute__((vector_size(sizeof(tw_u32v))));
typedef uint16_t tw_u16v __attribute__((vector_size(sizeof(tw_u32v))));
typedef int32_t tw_i32v __attribute__((vector_size(sizeof(tw_u32v))));

TW_ALWAYS_INLINE tw_u32v tw_add_lanes(int bits, tw_u32v a, tw_u32v b) {
    return bits == 8    ? (tw_u32v)((tw_u8v)a + (tw_u8v)b)
           : bits == 16 ? (tw_u32v)((tw_u16v)a + (tw_u16v)b)
                        : a + b;
}

/* The bits that are set in each byte. */
static inline tw_u32v tw_count_in_bytes(tw_u32v bits) {
#ifdef __AVX2__
    const __m128i counts = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
#ifdef __AVX512F__
#define LOOK_UP(nibbles)                                                                           \
    (tw_u32v) _mm512_shuffle_epi8(_mm512_broadcast_i32x4(counts), (__m512i)(nibbles))
#else
#define LOOK_UP(nibbles)                                                                           \
    (tw_u32v) _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(counts), (__m256i)(nibbles))
#endif
    return LOOK_UP(bits & 0x0F0F0F0F) + LOOK_UP(bits >> 4 & 0x0F0F0F0F);
#undef LOOK_UP
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0F0F0F0F;
#endif
}

/* In the lowest byte of each lane: its bits of `plus` less its bits of `minus`. */
TW_ALWAYS_INLINE tw_i8v tw_count_surplus(int bits, tw_u32v plus, tw_u32v minus) {
    tw_u8v surplus = (tw_u8v)tw_count_in_bytes(plus) - (tw_u8v)tw_count_in_bytes(minus);
    if (bits > 8)
        surplus += (tw_u8v)((tw_u32v)surplus >> 8);
    if (bits > 16)
        surplus += (tw_u8v)((tw_u32v)surplus >> 16);
    return (tw_i8v)surplus;
}

/* Bit i is set if byte i is below `threshold`. */
static inline uint64_t tw_bytes_below(tw_i8v bytes, int8_t threshold) {
#if defined(__AVX512F__)
    return _mm512_cmplt_epi8_mask((__m512i)bytes, _mm512_set1_epi8(threshold));
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)(bytes < threshold));
#else
    uint8_t flags[32] = {0};
    bytes = bytes < threshold;
    memcpy(flags, &bytes, sizeof bytes);
    return tw_gather_bit(flags, 0);
#endif
}

/* Bit i is set if byte i of 32 is not `symbol`. */
static inline uint32_t tw_bytes_differing(const uint8_t *bytes, uint8_t symbol) {
#ifdef __AVX2__
    const __m256i block = _mm256_loadu_si256((const __m256i *)bytes);
    return ~(uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(block, _mm256_set1_epi8((char)symbol)));
#else
    uint8_t flags[32];
    for (int i = 0; i < 32; i++)
        flags[i] = bytes[i] != symbol;
    return tw_gather_bit(flags, 0);
#endif
}

#endif
