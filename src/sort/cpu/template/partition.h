/* Partitioning in place, from both ends.
 *
 * A block from each end is set aside, which leaves two holes. Each step reads a block beside the
 * smaller hole, so that both have room for all of it. Each of its vectors is arranged with the
 * lower keys first and stored whole into both holes, which then shrink by the lanes that belong
 * there. */
#ifndef TW_SORT_CPU_TEMPLATE_PARTITION_H
#define TW_SORT_CPU_TEMPLATE_PARTITION_H

#include "sort/cpu/template/vector.h"

enum {
    BLOCK_ROWS = 8,
    BLOCK = BLOCK_ROWS * LANES,
    PREFETCH = 2048 / sizeof(word), /* how far ahead */
    CACHED = 262144 / sizeof(word), /* the most words that are not prefetched */
};

typedef struct {
    vector flip, pivot;
    word *left, *unread;      /* the left hole */
    word *unread_end, *right; /* the right hole */
} sweep;

/* Folding matters only between words of one sign, so every word may be folded as the pivot is. */
TW_ALWAYS_INLINE sweep begin_sweep(word *start, word *end, tw_word_order order, int64_t pivot) {
    const word flip = (word)(order.flip ^ ((pivot ^ order.flip) < 0 ? order.fold : 0));
    return (sweep){splat(flip), splat((word)pivot), start, start, end, end};
}

TW_ALWAYS_INLINE void set_ends_aside(sweep *s, word *aside) {
    s->unread += BLOCK;
    s->unread_end -= BLOCK;
    UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
        store(aside + i, load(s->left + i));
        store(aside + BLOCK + i, load(s->unread_end + i));
    }
}

/* Only the first `count` lanes matter. */
TW_ALWAYS_INLINE void place(sweep *s, vector v, int count) {
    unsigned upper = above(v ^ s->flip, s->pivot);
    if (count < LANES)
        upper &= (1U << count * MASK_BITS) - 1;
    v = arrange(v, upper);
    store(s->left, v);
    store(s->right - LANES, v);
    s->left += count - lanes_in(upper);
    s->right -= lanes_in(upper);
}

TW_ALWAYS_INLINE void place_block(sweep *s, bool prefetch) {
    const word *block;
    const word *ahead;
    if (s->unread - s->left <= BLOCK) {
        block = s->unread;
        ahead = block + PREFETCH;
        s->unread += BLOCK;
    } else {
        block = s->unread_end -= BLOCK;
        ahead = block - PREFETCH;
    }
    vector v[BLOCK_ROWS];
    UNROLLED for (int row = 0; row < BLOCK_ROWS; row++) {
        v[row] = load(block + row * LANES);
        if (prefetch && row * sizeof(vector) % TW_CACHE_LINE == 0)
            __builtin_prefetch(ahead + row * LANES);
    }
    UNROLLED for (int row = 0; row < BLOCK_ROWS; row++) {
        place(s, v[row], LANES);
    }
}

/* For at least two blocks. */
TW_ALWAYS_INLINE int64_t partition_blocks(word *words, int64_t count, tw_word_order order,
                                          int64_t pivot) {
    _Alignas(vector) word aside[3 * BLOCK];
    sweep s = begin_sweep(words, words + count, order, pivot);
    set_ends_aside(&s, aside);
    int64_t blocks = count / BLOCK - 2;
    for (; count > CACHED && blocks; blocks--)
        place_block(&s, true);
    for (; blocks; blocks--)
        place_block(&s, false);

    /* With the rest aside too, the holes are one. Its last two stores fall on the same place. */
    const int rest = (int)(count % BLOCK);
    UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
        store(aside + 2 * BLOCK + i, load(s.unread + i));
    }
    const int whole = 2 * BLOCK + rest - rest % LANES;
    place(&s, load(aside + whole), rest % LANES);
    for (int i = 0; i < whole; i += LANES)
        place(&s, load(aside + i), LANES);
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
    _Alignas(vector) word aside[2 * BLOCK];
    sweep s = begin_sweep(left_start, right_start + right->count, order, pivot);
    set_ends_aside(&s, aside);
    while (left_end - s.unread >= BLOCK && s.unread_end - right_start >= BLOCK)
        place_block(&s, true);
    const size_t left_hole = (size_t)(s.unread - s.left);
    memcpy(s.left, aside, left_hole * sizeof(word));
    memcpy(s.unread_end, aside + left_hole, sizeof aside - left_hole * sizeof(word));
    left->lower = s.left - left_start + partition(s.left, left_end - s.left, order, pivot);
    right->lower = partition(right_start, s.right - right_start, order, pivot);
}

#endif
