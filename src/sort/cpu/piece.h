/* What quicksort works on: words of 32 or 64 bits, their order, and a piece of an array of them. */
#ifndef TW_SORT_CPU_PIECE_H
#define TW_SORT_CPU_PIECE_H

#include "primitive/types.h"

/* Words go in the order of their keys: the signed integers word ^ flip, and ^ fold as well if the
 * word's top bit is set. No two words share a key, so -0 stands beside +0 and a NaN at either end.
 */
typedef struct tw_word_order {
    int64_t flip, fold;
} tw_word_order;

static inline int64_t tw_key_of(int64_t word, tw_word_order order) {
    return word ^ (word < 0 ? order.fold : 0) ^ order.flip;
}

static inline int64_t tw_highest_key(int word_size) {
    return word_size == 8 ? INT64_MAX : INT32_MAX;
}

static inline tw_word_order tw_word_order_of(tw_type type, bool descending) {
    const int64_t highest = tw_highest_key(tw_type_size(type));
    const int64_t sign = type == TW_UINT32 || type == TW_UINT64 ? ~highest : 0;
    return (tw_word_order){descending ? ~sign : sign, tw_is_float(type) ? highest : 0};
}

typedef struct tw_piece {
    void *words;
    int64_t count;
    int64_t low, high; /* no key lies outside these */
    int patience;      /* how many more times a sample may choose the pivot */
} tw_piece;

static inline tw_piece tw_whole_piece(void *words, int64_t count, int word_size) {
    const int64_t highest = tw_highest_key(word_size);
    return (tw_piece){words, count, ~highest, highest, 2 * (64 - __builtin_clzll(count | 1))};
}

/* Cuts a piece whose first `lower` keys are at most `pivot`, and whose others are above it. Leaves
 * the shorter side in its place, and returns the longer. */
static inline tw_piece tw_cut_piece(tw_piece *piece, int word_size, int64_t pivot, int64_t lower) {
    const tw_piece left = {piece->words, lower, piece->low, pivot, piece->patience - 1};
    const tw_piece right = {(char *)piece->words + lower * word_size, piece->count - lower,
                            pivot + 1, piece->high, left.patience};
    const bool left_is_shorter = left.count < right.count;
    *piece = left_is_shorter ? left : right;
    return left_is_shorter ? right : left;
}

#endif
