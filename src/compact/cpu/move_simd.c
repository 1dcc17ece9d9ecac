/* Moves flagged items to the output. A vector is packed in a register and stored whole, and the
 * next store covers what it wrote in excess. The last few items go singly, so that no excess
 * remains. */
#include "compact/cpu/piece.h"
#include "core/spout.h"
#include "primitive/append.h"
#include "primitive/streaming.h"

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
        output = tw_append_words(size, output, words, flags >> i);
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
