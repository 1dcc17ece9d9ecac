/* Short segments: each gets a lane, and its keys run down the rows, so that the network compares
 * whole rows and needs no shuffle. Segments wait in a queue for each size of network until they
 * fill the lanes. Rows are sorted in registers, 16 at a time, and bitonic merges join those. */
#ifndef TW_SORT_CPU_TEMPLATE_SEGMENTS_H
#define TW_SORT_CPU_TEMPLATE_SEGMENTS_H

#include "sort/cpu/template/quicksort.h"

/* The networks have 2, 4 or 8 rows, or a multiple of 16. */
enum {
    SHORT = FOR_WORD(TW_SORT_SHORT32, TW_SORT_SHORT64),
    ROWS = TW_SORT_LEAF_ROWS,
    ROW_BITS = 4,
    QUEUES = ROW_BITS - 1 + SHORT / ROWS
};

typedef struct {
    word *starts[LANES];
    int lengths[LANES];
    int count;
} queue;

/* For at least two keys. */
static inline int queue_for(int length) {
    return TW_MIN(tw_log2((uint32_t)length - 1), ROW_BITS - 1) + (length - 1) / ROWS;
}

TW_ALWAYS_INLINE void turn_square(vector *square) {
#if LANES > 1
    transpose(square, __builtin_ctz(LANES));
#else
    (void)square;
#endif
}

/* Takes `rows` keys of each segment, from `top` on. Those past its end are the highest of all. */
TW_ALWAYS_INLINE void load_rows(const queue *q, int top, int rows, tw_word_order order, vector *v) {
    const vector last = word_of(splat(WORD_MAX), order);
    UNROLLED for (int row = 0; row < rows; row += LANES) {
        vector square[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            square[lane] =
                load_some(q->starts[lane] + top + row, q->lengths[lane] - top - row, last);
        }
        turn_square(square);
        UNROLLED for (int i = 0; i < TW_MIN(rows, LANES); i++) {
            v[row + i] = key_of(square[i], order);
        }
    }
}

TW_ALWAYS_INLINE void store_rows(const queue *q, int top, int rows, tw_word_order order,
                                 const vector *v) {
    UNROLLED for (int row = 0; row < rows; row += LANES) {
        vector square[LANES];
        UNROLLED for (int i = 0; i < LANES; i++) {
            square[i] = word_of(v[row + i % rows], order);
        }
        turn_square(square);
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            store_some(q->starts[lane] + top + row, q->lengths[lane] - top - row, square[lane]);
        }
    }
}

TW_ALWAYS_INLINE void sort_in_registers(const queue *q, int row_bits, tw_word_order order) {
    vector v[ROWS];
    load_rows(q, 0, 1 << row_bits, order, v);
    sort_columns(v, row_bits);
    store_rows(q, 0, 1 << row_bits, order, v);
}

/* Rows after the last would have the highest key, so comparing with them would change nothing. */
static void sort_and_merge(const queue *q, int rows, tw_word_order order) {
    vector all[SHORT];
    for (int top = 0; top < rows; top += ROWS) {
        load_rows(q, top, ROWS, order, all + top);
        sort_columns(all + top, ROW_BITS);
    }
    for (int half = ROWS; half < rows; half *= 2) {
        for (int apart = half; apart >= ROWS; apart /= 2)
            for (int row = apart; row < rows; row = (row + 1) | apart)
                sort_two(&all[row ^ (apart == half ? 2 * half - 1 : apart)], &all[row]);
        for (int top = 0; top < rows; top += ROWS)
            merge_rows(all + top, ROW_BITS);
    }
    for (int top = 0; top < rows; top += ROWS)
        store_rows(q, top, ROWS, order, all + top);
}

static __attribute__((noinline)) void empty_queue(queue *q, int number, tw_word_order order) {
    if (number == 0)
        sort_in_registers(q, 1, order);
    else if (number == 1)
        sort_in_registers(q, 2, order);
    else if (number == 2)
        sort_in_registers(q, 3, order);
    else
        sort_and_merge(q, (number - 2) * ROWS, order);
    q->count = 0;
}

static inline void sort_alone(word *words, int64_t count, tw_word_order order) {
    const tw_piece piece = tw_whole_piece(words, count, sizeof(word));
    if (count <= LEAF)
        sort_leaf(words, (int)count, order);
    else
        sort(&piece, order);
}

/* A network costs the same however few lanes are in use. Long segments gain little by it. */
static void empty_last_queue(queue *q, int number, tw_word_order order) {
    if (4 * q->count <= (number > queue_for(4 * ROWS) ? 3 : 1) * LANES) {
        for (int i = 0; i < q->count; i++)
            sort_alone(q->starts[i], q->lengths[i], order);
        return;
    }
    for (int lane = q->count; lane < LANES; lane++) {
        q->starts[lane] = q->starts[0];
        q->lengths[lane] = 0;
    }
    empty_queue(q, number, order);
}

static void sort_segments(void *words, const int64_t *offsets, int64_t count, tw_word_order order) {
    queue queues[QUEUES];
    for (int number = 0; number < QUEUES; number++)
        queues[number].count = 0;
    word *start = words;
    for (int64_t i = 0, length; i < count; i++, start += length) {
        length = offsets[i + 1] - offsets[i];
        if (length > SHORT) {
            sort_alone(start, length, order);
        } else if (length > 1) {
            const int number = queue_for((int)length);
            queue *q = &queues[number];
            q->starts[q->count] = start;
            q->lengths[q->count] = (int)length;
            if (++q->count == LANES)
                empty_queue(q, number, order);
        }
    }
    for (int number = 0; number < QUEUES; number++)
        empty_last_queue(&queues[number], number, order);
}

#endif
