/* Tests items 32 at a time, for a word of flags. */
#include "compact/cpu/piece.h"
#include "primitive/streaming.h"
#include "primitive/words.h"

/* The test of a range, moved so that it is a signed comparison. */
typedef struct {
    tw_u32v unfolded_bits, shift, limit;
} vector_range;

/* A bit for each of 32 items that is outside the range. */
TW_ALWAYS_INLINE uint32_t outside_bits(int size, vector_range range, const char *items) {
    uint32_t bits = 0;
#pragma GCC unroll 16
    for (int i = 0; i < 32; i += tw_words_per_vector(size)) {
        tw_u32v words = tw_load((const uint32_t *)(items + i * size));
        words = tw_words_add(size, tw_words_unfold(size, words, range.unfolded_bits), range.shift);
#if defined(TW_SIMD_AVX512)
        uint32_t some = size == 4 ? _mm512_cmpgt_epi32_mask((__m512i)words, (__m512i)range.limit)
                                  : _mm512_cmpgt_epi64_mask((__m512i)words, (__m512i)range.limit);
#elif defined(TW_SIMD_AVX2)
        tw_u32v outside = tw_words_greater(size, words, range.limit);
        uint32_t some = (uint32_t)(size == 4 ? _mm256_movemask_ps((__m256)outside)
                                             : _mm256_movemask_pd((__m256d)outside));
#else
        tw_u32v outside = tw_words_greater(size, words, range.limit);
        outside &= size == 4 ? (tw_u32v){1, 2, 4, 8} : (tw_u32v){1, 0, 2, 0};
        uint64_t halves = ((tw_unsigned64v)outside)[0] | ((tw_unsigned64v)outside)[1];
        uint32_t some = (uint32_t)(halves | halves >> 32);
#endif
        bits |= some << i;
    }
    return bits;
}

/* A bit for each of 32 bytes that is zero. */
TW_ALWAYS_INLINE uint32_t zero_bits(const char *bytes) {
#ifdef __AVX2__
    __m256i block = _mm256_loadu_si256((const __m256i *)bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block, _mm256_setzero_si256()));
#else
    uint8_t zero[32];
    for (int i = 0; i < 32; i++)
        zero[i] = !bytes[i];
    return tw_gather_bit(zero, 0);
#endif
}

/* Items of size 1 are the bytes of a mask. */
TW_ALWAYS_INLINE void flag_items(int size, const char *items, vector_range range, bool invert,
                                 tw_compact_piece *piece) {
    const uint32_t flip = invert ? UINT32_MAX : 0;
    const int whole = piece->count / 32;
    const int rest = piece->count % 32;
    int kept = 0;
    items += piece->first * size;
    for (int word = 0; word < whole; word++, items += 32 * size) {
        tw_prefetch(items, TW_PREFETCH_DISTANCE, 32 * size);
        uint32_t flags = flip ^ (size == 1 ? zero_bits(items) : outside_bits(size, range, items));
        piece->flags[word] = flags;
        kept += tw_popcount(flags);
    }
    if (rest) {
        char padded[32 * sizeof(uint64_t)] = {0};
        memcpy(padded, items, (size_t)rest * (size_t)size);
        uint32_t flags = flip ^ (size == 1 ? zero_bits(padded) : outside_bits(size, range, padded));
        piece->flags[whole] = flags & tw_low_bits(rest);
        kept += tw_popcount(piece->flags[whole]);
    }
    piece->kept = kept;
}

TW_ALWAYS_INLINE void flag_range(int size, const void *input, const tw_compact_range *range,
                                 tw_compact_piece *piece) {
    const uint64_t sign = tw_word_sign(size);
    const vector_range vectors = {tw_words_of(size, range->floating ? sign - 1 : 0),
                                  tw_words_of(size, sign - range->low),
                                  tw_words_of(size, sign + range->span)};
    flag_items(size, input, vectors, !range->outside, piece);
}

void TW_SIMD_NAME(tw_compact_flag)(const tw_compact_job *job, const tw_compact_range *range,
                                   tw_compact_piece *piece) {
    if (job->keep == TW_KEEP_MASK)
        flag_items(1, (const char *)job->mask, (vector_range){0}, true, piece);
    else if (tw_type_size(job->type) == 4)
        flag_range(4, job->input, range, piece);
    else
        flag_range(8, job->input, range, piece);
}
