/* Partitioning in place, from both ends.
 *
 * A block from each end is taken out, which leaves two holes. Each step takes the block beside the
 * smaller hole, so that both have room for a whole one, and places the block of the step before:
 * no store then waits for a recent load. Each vector is arranged with the lower keys first and
 * stored whole into both holes, which then shrink by the lanes that belong there. */
#ifndef TW_SORT_CPU_TEMPLATE_PARTITION_H
#define TW_SORT_CPU_TEMPLATE_PARTITION_H

#include "sort/cpu/template/vector.h"

enum {
    BLOCK_ROWS = 8,
    BLOCK = BLOCK_ROWS * LANES,
    PREFETCH = 8192 / sizeof(word), /* how far ahead */
    CACHED = 262144 / sizeof(word), /* the most words that are not prefetched */
};

typedef struct {
    vector rows[BLOCK_ROWS];
} block;

typedef struct {
    vector flip, pivot;
    word *left, *unread;      /* the left hole */
    word *unread_end, *right; /* the right hole */
    block first, latest;      /* taken and not yet placed */
} sweep;

TW_ALWAYS_INLINE block load_block(const word *words) {
    block b;
    UNROLLED for (int row = 0; row < BLOCK_ROWS; row++) {
        b.rows[row] = load(words + row * LANES);
    }
    return b;
}

/* Folding matters only between words of one sign, so every word may be folded as the pivot is. */
TW_ALWAYS_INLINE sweep begin_sweep(word *start, word *end, tw_word_order order, int64_t pivot) {
    const word flip = (word)(order.flip ^ ((pivot ^ order.flip) < 0 ? order.fold : 0));
    return (sweep){
        splat(flip),       splat((word)pivot),     start, start + BLOCK, end - BLOCK, end,
        load_block(start), load_block(end - BLOCK)};
}

/* Only the first `count` words of the block matter. */
TW_ALWAYS_INLINE void place(sweep *s, block b, int count) {
    UNROLLED for (int row = 0; row < BLOCK_ROWS; row++) {
        const int lanes = TW_CLAMP(count - row * LANES, 0, LANES);
        unsigned upper = above(b.rows[row] ^ s->flip, s->pivot);
        if (count != BLOCK)
            upper &= (1U << lanes * MASK_BITS) - 1;
        const vector v = arrange(b.rows[row], upper);
        store(s->left, v);
        store(s->right - LANES, v);
        s->left += lanes - lanes_in(upper);
        s->right -= lanes_in(upper);
    }
}

TW_ALWAYS_INLINE void advance(sweep *s, bool prefetch) {
    const word *next;
    const word *ahead;
    if (s->unread - s->left <= BLOCK) {
        next = s->unread;
        ahead = next + PREFETCH;
        s->unread += BLOCK;
    } else {
        next = s->unread_end -= BLOCK;
        ahead = next - PREFETCH;
    }
    const block taken = load_block(next);
    UNROLLED for (int i = 0; i < BLOCK; i += TW_CACHE_LINE / sizeof(word)) {
        if (prefetch)
            __builtin_prefetch(ahead + i);
    }
    place(s, s->latest, BLOCK);
    s->latest = taken;
}

/* For at least two blocks. */
TW_ALWAYS_INLINE int64_t partition_blocks(word *words, int64_t count, tw_word_order order,
                                          int64_t pivot) {
    sweep s = begin_sweep(words, words + count, order, pivot);
    int64_t blocks = count / BLOCK - 2;
    for (; count > CACHED && blocks; blocks--)
        advance(&s, true);
    for (; blocks; blocks--)
        advance(&s, false);

    /* With the rest taken too, the holes are one. Its last two stores fall on the same place. */
    place(&s, load_block(s.unread), (int)(count % BLOCK));
    place(&s, s.latest, BLOCK);
    place(&s, s.first, BLOCK);
    return s.left - words;
}

static int64_t partition(void *untyped, int64_t count, tw_word_order order, int64_t pivot) {
    word *words = untyped;
    if (count >= 2 * BLOCK)
        return partition_blocks(words, count, order, pivot);
    int64_t lower = 0;
    for (int64_t i = 0; i < count; i++) {
        const word next = words[i];
        words[i] = words[lower];
        words[lower] = next;
        lower += tw_key_of(next, order) <= pivot;
    }
    return lower;
}

/* Sweeps as if the ranges were one, until either runs out. What remains of each is then its own. */
static void partition_two(tw_range *left, tw_range *right, tw_word_order order, int64_t pivot) {
    word *const left_start = left->words;
    word *const left_end = left_start + left->count;
    word *const right_start = right->words;
    sweep s = begin_sweep(left_start, right_start + right->count, order, pivot);
    while (left_end - s.unread >= BLOCK && s.unread_end - right_start >= BLOCK)
        advance(&s, true);
    const block taken[2] = {s.first, s.latest};
    const size_t left_hole = (size_t)(s.unread - s.left) * sizeof(word);
    memcpy(s.left, taken, left_hole);
    memcpy(s.unread_end, (const char *)taken + left_hole, sizeof taken - left_hole);
    left->lower = s.left - left_start + partition(s.left, left_end - s.left, order, pivot);
    right->lower = partition(right_start, s.right - right_start, order, pivot);
}

#endif
