/* Moves flagged items to the output. A vector is packed in a register and stored whole, and the
 * next store covers what it wrote in excess. The last few items go singly, so that no excess
 * remains. */
#include "compact/cpu/piece.h"
#include "primitive/spout.h"
#include "primitive/streaming.h"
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

/* Writes the words of a vector that the low bits of `flags` choose, and returns where they end. */
TW_ALWAYS_INLINE char *append(int size, char *output, tw_u32v words, uint32_t flags) {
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

TW_ALWAYS_INLINE tw_u32v indices_from(int64_t first) {
    static const uint64_t steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return tw_words_add(8, tw_load((const uint32_t *)steps), tw_words_of(8, (uint64_t)first));
}

/* Appends what a word of flags chooses of `input`, which starts at the piece, or else of the
 * indices. */
TW_ALWAYS_INLINE char *append_word(int size, bool indices, const char *input,
                                   const tw_compact_piece *piece, int word, char *output) {
    const uint32_t flags = piece->flags[word];
    const tw_u32v numbers = indices_from(piece->first + 32 * word);
    if (!indices) /* so that the next piece arrives while this one leaves */
        tw_prefetch(input + 32 * word * size, TW_COMPACT_SHORT_PIECE * size, 32 * size);
#pragma GCC unroll 16
    for (int i = 0; i < 32; i += tw_words_per_vector(size)) {
        tw_u32v words = indices ? tw_words_add(8, numbers, tw_words_of(8, (uint64_t)i))
                                : tw_load((const uint32_t *)(input + (32 * word + i) * size));
        output = append(size, output, words, flags >> i);
    }
    return output;
}

/* The same for the first `words` words, through a spout. */
TW_ALWAYS_INLINE char *pour_words(int size, bool indices, const char *input,
                                  const tw_compact_piece *piece, int words, char *output) {
    enum { BATCH = TW_SPOUT_BYTES / (32 * sizeof(uint64_t)) };
    tw_prefetch(output, piece->kept * size, TW_CACHE_LINE); /* the last line, which is partial */
    tw_spout spout;
    output = tw_spout_open(&spout, output);
    for (int word = 0; word < words; output = tw_spout_pour(&spout, output))
        for (const int end = TW_MIN(word + BATCH, words); word < end; word++)
            output = append_word(size, indices, input, piece, word, output);
    return tw_spout_drain(&spout, output);
}

TW_ALWAYS_INLINE void move_items(int size, bool indices, const char *input,
                                 const tw_compact_piece *piece, char *output, bool bypasses) {
    const int lanes = tw_words_per_vector(size);
    const int64_t first = piece->first;
    const char *const end = output + piece->kept * size;
    /* Where a vector holds less than half an item on average, all go singly. */
    const int whole = 2 * piece->kept * lanes < piece->count ? 0 : piece->count / 32;
    int word = bypasses ? whole : 0;
    if (word)
        output = pour_words(size, indices, input, piece, whole, output);
    for (; word < whole && end - output >= (tw_popcount(piece->flags[word]) + lanes) * size;
         word++) {
        tw_prefetch(output, TW_PREFETCH_DISTANCE, 32 * size);
        output = append_word(size, indices, input, piece, word, output);
    }
    for (; output < end; word++) {
        for (uint32_t flags = piece->flags[word]; flags; flags &= flags - 1, output += size) {
            const int item = 32 * word + __builtin_ctz(flags);
            const int64_t index = first + item;
            memcpy(output, indices ? (const char *)&index : input + item * size, (size_t)size);
        }
    }
}

void TW_SIMD_NAME(tw_compact_move)(const tw_compact_job *job, const tw_compact_piece *piece,
                                   int64_t place, bool bypasses) {
    const char *input = job->input;
    char *values = job->values;
    if (values && tw_type_size(job->type) == 4)
        move_items(4, false, input + 4 * piece->first, piece, values + 4 * place, bypasses);
    else if (values)
        move_items(8, false, input + 8 * piece->first, piece, values + 8 * place, bypasses);
    if (job->indices)
        move_items(8, true, NULL, piece, (char *)(job->indices + place), bypasses);
}
