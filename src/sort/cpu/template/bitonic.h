/* The steps that sort a bitonic sequence. Words past its end count as the highest of all. */
#ifndef TW_SORT_CPU_TEMPLATE_BITONIC_H
#define TW_SORT_CPU_TEMPLATE_BITONIC_H

#include "sort/cpu/template/network.h"

/* The first half of the rows must be full. */
TW_ALWAYS_INLINE void split_rows(word *words, int64_t count, tw_word_order order,
                                 int64_t row_length, int64_t first, int64_t end, int row_bits) {
    const int rows = 1 << row_bits;
    const vector last = word_of(splat(WORD_MAX), order);
    for (; first < end; first += LANES) {
        vector v[TW_SORT_SPLIT_ROWS];
        UNROLLED for (int row = 0; row < rows; row++) {
            const int64_t at = first + row * row_length;
            v[row] = key_of(row < rows / 2 || at + LANES <= count ? load(words + at)
                            : at < count ? load_some(words + at, (int)(count - at), last)
                                         : last,
                            order);
        }
        merge_rows(v, row_bits);
        UNROLLED for (int row = 0; row < rows; row++) {
            const int64_t at = first + row * row_length;
            if (row < rows / 2 || at + LANES <= count)
                store(words + at, word_of(v[row], order));
            else if (at < count)
                store_some(words + at, (int)(count - at), word_of(v[row], order));
        }
    }
}

static void split_bitonic(void *words, int64_t count, tw_word_order order, int64_t row_length,
                          int64_t first, int64_t end) {
    if (count > 4 * row_length)
        split_rows(words, count, order, row_length, first, end, 3);
    else if (count > 2 * row_length)
        split_rows(words, count, order, row_length, first, end, 2);
    else
        split_rows(words, count, order, row_length, first, end, 1);
}

static void sort_bitonic_leaf(void *untyped, int count, tw_word_order order) {
    word *words = untyped;
    if (count < LEAF) {
        sort_leaf(words, count, order);
        return;
    }
    vector v[TW_SORT_LEAF_ROWS];
    UNROLLED for (int row = 0; row < TW_SORT_LEAF_ROWS; row++) {
        v[row] = key_of(load(words + row * LANES), order);
    }
    merge_rows(v, __builtin_ctz(TW_SORT_LEAF_ROWS));
#if LANES > 1
    /* Each interleaving turns the next bit of a lane's number into that of the row. */
    UNROLLED for (int step = __builtin_ctz(LANES); step >= 0; step--) {
        UNROLLED for (int row = 0; row < TW_SORT_LEAF_ROWS; row += 2) {
            interleave(&v[row], &v[row + 1], LANES, false);
            if (step)
                sort_two(&v[row], &v[row + 1]);
        }
    }
#endif
    UNROLLED for (int row = 0; row < TW_SORT_LEAF_ROWS; row++) {
        store(words + row * LANES, word_of(v[row], order));
    }
}

#endif
