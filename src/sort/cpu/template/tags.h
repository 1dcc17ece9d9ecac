/* From keys to tags and back, in loops that the compiler vectorises. */
#ifndef TW_SORT_CPU_TEMPLATE_TAGS_H
#define TW_SORT_CPU_TEMPLATE_TAGS_H

#include "sort/cpu/template/specials.h"

/* tw_sort_rank, without branches. */
TW_ALWAYS_INLINE unsigned_word rank_at(const tw_tagging *tagging, uint64_t index) {
    const word key = ((const word *)tagging->keys)[index];
    const unsigned_word flip = (unsigned_word)tagging->order.flip;
    if (!tagging->order.floating)
        return (unsigned_word)key ^ flip;
    const word magnitude = key & WORD_MAX;
    const word unfolded = (key ^ (key >> (WORD_BITS - 1) & WORD_MAX)) & -(word)(magnitude != 0);
    return ((unsigned_word)unfolded ^ flip) | -(unsigned_word)(magnitude > INFINITE);
}

TW_ALWAYS_INLINE uint64_t tag_of(const tw_tagging *tagging, uint64_t index) {
    const uint64_t leading = (rank_at(tagging, index) - tagging->low) << tagging->shift;
    return (leading & ~tagging->index_mask) | index;
}

static tw_spread spread(const tw_tagging *shared, int64_t first, int64_t end) {
    const tw_tagging tagging = *shared;
    unsigned_word low = -1, high = 0, any = 0, all = -1;
    for (int64_t i = first; i < end; i++) {
        const unsigned_word rank = rank_at(&tagging, i);
        low = TW_MIN(low, rank);
        high = TW_MAX(high, rank);
        any |= rank;
        all &= rank;
    }
    return (tw_spread){low, high, any, all};
}

static void tag(const tw_tagging *shared, uint64_t *restrict tags, int64_t first, int64_t end) {
    const tw_tagging tagging = *shared;
    for (int64_t i = first; i < end; i++)
        tags[i] = tag_of(&tagging, i);
}

enum { GLANCE = 64 }; /* keys or tags that are looked at together for a tie */

/* Equal keys are all numbered with the first of them, even those past `end`. */
static void number_backward(const tw_tagging *shared, uint64_t *restrict tags, int64_t count,
                            int64_t first, int64_t end) {
    const tw_tagging tagging = *shared;
    while (first > 0 && first < end && rank_at(&tagging, first) == rank_at(&tagging, first - 1))
        first++;
    while (first < end) {
        const int64_t stop = TW_MIN(first + GLANCE, end);
        word ties = stop == count;
        for (int64_t i = first; i < TW_MIN(stop, count - 1); i++)
            ties |= rank_at(&tagging, i) == rank_at(&tagging, i + 1);
        if (!ties)
            for (; first < stop; first++)
                tags[count - 1 - first] = (uint64_t)first;
        while (first < stop) {
            int64_t after = first + 1;
            while (after < count && rank_at(&tagging, after) == rank_at(&tagging, first))
                after++;
            for (uint64_t *to = tags + count - after; first < after; first++)
                *to++ = (uint64_t)first;
        }
    }
}

static int64_t next_tie(const tw_tagging *tagging, const uint64_t *tags, int64_t first,
                        int64_t end) {
    const uint64_t leading = ~tagging->index_mask;
    for (;;) {
        for (const int64_t stop = TW_MIN(first + GLANCE / 4, end - 1); first < stop; first++)
            if (!((tags[first] ^ tags[first + 1]) & leading))
                return first;
        if (first + 1 >= end)
            return first;
        for (; first + GLANCE < end; first += GLANCE) {
            uint64_t ties = 0;
            for (int64_t i = first; i < first + GLANCE; i++)
                ties |= !((tags[i] ^ tags[i + 1]) & leading);
            if (ties)
                break;
        }
    }
}

static bool retag(const tw_tagging *shared, uint64_t *tags, int64_t first, int64_t end) {
    const tw_tagging tagging = *shared;
    bool rising = true;
    for (uint64_t previous = 0; first < end; previous = tags[first++]) {
        const uint64_t later = tags[TW_MIN(first + TW_SORT_LOOKAHEAD, end - 1)];
        __builtin_prefetch((const word *)tagging.keys + (later & tagging.index_mask));
        tags[first] = tag_of(&tagging, tags[first] & tagging.index_mask);
        rising &= tags[first] >= previous;
    }
    return rising;
}

static void untag(const tw_tagging *shared, bool whole, const uint64_t *tags, int64_t count,
                  void *untyped) {
    const tw_tagging tagging = *shared;
    const word *keys = tagging.keys;
    word *restrict out = untyped;
    if (whole) {
        const word fold = tagging.order.floating ? WORD_MAX : 0;
        word special = 0;
        for (int64_t i = 0; i < count; i++) {
            const uint64_t rank = tagging.low + ((tags[i] & ~tagging.index_mask) >> tagging.shift);
            const word unfolded = (word)(rank ^ tagging.order.flip);
            out[i] = unfolded ^ (unfolded >> (WORD_BITS - 1) & fold);
            special |= -(word)(out[i] == 0) | -(word)((out[i] & WORD_MAX) > INFINITE);
        }
        if (!(special & fold))
            return;
    }
    for (int64_t i = 0; i < count; i++)
        out[i] = keys[tags[i] & tagging.index_mask];
}

#endif
