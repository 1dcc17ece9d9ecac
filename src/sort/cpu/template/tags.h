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
