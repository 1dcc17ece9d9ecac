/* The leaves: a bitonic network over 2 to 16 vectors in registers.
 *
 * Each vector is a row of a matrix, which is sorted column by column, because comparing two rows
 * needs no shuffle. Batcher's odd-even network sorts each column, and bitonic merges then join 2,
 * 4, 8 and 16 columns. Where a merge compares lanes, two rows are interleaved first, so that every
 * lane of every comparison does useful work. More interleaving transposes the result. */
#ifndef TW_SORT_CPU_TEMPLATE_NETWORK_H
#define TW_SORT_CPU_TEMPLATE_NETWORK_H

#include "sort/cpu/template/vector.h"

enum { LEAF = TW_SORT_LEAF_ROWS * LANES };

TW_ALWAYS_INLINE vector key_of(vector words, tw_word_order order) {
    return words ^ (words >> (WORD_BITS - 1) & (word)order.fold) ^ (word)order.flip;
}

TW_ALWAYS_INLINE vector word_of(vector keys, tw_word_order order) {
    return key_of(keys ^ (word)order.flip, (tw_word_order){0, order.fold});
}

TW_ALWAYS_INLINE void sort_columns(vector *v, int row_bits) {
    const int rows = 1 << row_bits;
    UNROLLED for (int merge = 0; merge < row_bits; merge++) {
        UNROLLED for (int step = merge; step >= 0; step--) {
            UNROLLED for (int row = 0; row < rows; row++) {
                const int other = row + (1 << step);
                if ((row >> step & 1) == (step < merge) && row >> merge >> 1 == other >> merge >> 1)
                    sort_two(&v[row], &v[other]);
            }
        }
    }
}

/* Sorts columns that are bitonic. */
TW_ALWAYS_INLINE void merge_rows(vector *v, int row_bits) {
    const int rows = 1 << row_bits;
    UNROLLED for (int step = row_bits - 1; step >= 0; step--) {
        UNROLLED for (int row = 0; row < rows; row++) {
            if (!(row >> step & 1))
                sort_two(&v[row], &v[row + (1 << step)]);
        }
    }
}

#if LANES > 1

/* Lanes of b are numbered after those of a. `from` is a constant once this is inlined. */
TW_ALWAYS_INLINE vector shuffle(vector a, vector b, vector from) {
#ifdef __clang__
    vector result = a;
    UNROLLED for (int i = 0; i < LANES; i++) {
        result[i] = from[i] < LANES ? a[from[i]] : b[from[i] - LANES];
    }
    return result;
#else
    return __builtin_shuffle(a, b, from);
#endif
}

/* In each group of lanes, a gets the lower halves of a and b in turns, and b the upper halves. */
TW_ALWAYS_INLINE void interleave(vector *a, vector *b, int group, bool reverse_upper) {
    static const word numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const vector lane = load(numbers);
    const vector from = (lane & -group) + ((lane & (group - 1)) >> 1) + (lane & 1) * LANES;
    const vector lower = shuffle(*a, *b, from);
    *b = shuffle(*a, *b, from ^ (reverse_upper ? LANES + group - 1 : group / 2));
    *a = lower;
}

/* Merges the two sorted halves of each group of 2^bits columns. */
TW_ALWAYS_INLINE void merge_columns(vector *v, int row_bits, int bits) {
    const int rows = 1 << row_bits;
    UNROLLED for (int step = 0; step <= bits; step++) {
        UNROLLED for (int row = 0; row < rows / 2; row++) {
            interleave(&v[row], &v[rows - 1 - row], 1 << bits, step == 0);
            if (step < bits)
                sort_two(&v[row], &v[rows - 1 - row]);
        }
    }
    merge_rows(v, row_bits);
}

TW_ALWAYS_INLINE void transpose(vector *v, int row_bits) {
    const int rows = 1 << row_bits;
    UNROLLED for (int step = row_bits - 1; step >= 0; step--) {
        UNROLLED for (int row = 0; row < rows; row++) {
            if (!(row >> step & 1))
                interleave(&v[row], &v[row + (1 << step)], LANES, false);
        }
    }
}

#endif

TW_ALWAYS_INLINE void sort_rows(vector *v, int row_bits) {
    sort_columns(v, row_bits);
#if LANES > 1
    UNROLLED for (int bits = 1; bits <= __builtin_ctz(LANES); bits++) {
        merge_columns(v, row_bits, bits);
    }
    transpose(v, row_bits);
#endif
}

/* Of more than two rows, the first half must be full. */
TW_ALWAYS_INLINE void sort_in_rows(word *words, int count, tw_word_order order, int row_bits) {
    const int rows = 1 << row_bits;
    const int full = rows > 2 ? rows / 2 : 0;
    const vector last = word_of(splat(WORD_MAX), order);
    vector v[TW_SORT_LEAF_ROWS];
    UNROLLED for (int row = 0; row < rows; row++) {
        const word *from = words + row * LANES;
        v[row] =
            key_of(row < full ? load(from) : load_some(from, count - row * LANES, last), order);
    }
    sort_rows(v, row_bits);
    UNROLLED for (int row = 0; row < rows; row++) {
        if (row < full)
            store(words + row * LANES, word_of(v[row], order));
        else
            store_some(words + row * LANES, count - row * LANES, word_of(v[row], order));
    }
}

static __attribute__((noinline)) void sort_leaf(void *words, int count, tw_word_order order) {
    if (count > 8 * LANES)
        sort_in_rows(words, count, order, 4);
    else if (count > 4 * LANES)
        sort_in_rows(words, count, order, 3);
    else if (count > 2 * LANES)
        sort_in_rows(words, count, order, 2);
    else if (count > 1)
        sort_in_rows(words, count, order, 1);
}

#endif
