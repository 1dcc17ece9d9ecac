/* Words that are in order already, or in the opposite one. */
#ifndef TW_SORT_CPU_TEMPLATE_TREND_H
#define TW_SORT_CPU_TEMPLATE_TREND_H

#include "sort/cpu/template/vector.h"

/* Of the steps into `count` words, from the one before each. */
TW_ALWAYS_INLINE int trend_into(const word *words, int count, tw_word_order order) {
    const word flip = (word)order.flip;
    const word fold = (word)order.fold;
    word found = 0;
    for (int i = 0; i < count; i++) {
        const word before = words[i - 1] ^ (words[i - 1] >> (WORD_BITS - 1) & fold) ^ flip;
        const word key = words[i] ^ (words[i] >> (WORD_BITS - 1) & fold) ^ flip;
        found |= (key > before ? TW_RISES : 0) | (key < before ? TW_FALLS : 0);
    }
    return (int)found;
}

static int trend(const void *untyped, int64_t count, tw_word_order order) {
    enum { STRIDE = 4 * LANES, LONG_STRIDE = 256 };
    const word *words = untyped;
    /* Equal words need no keys, so they go by at the speed of memory. */
    int64_t at = 0;
    for (; at + STRIDE <= count; at += STRIDE) {
        vector others = splat(0);
        UNROLLED for (int i = 0; i < STRIDE; i += LANES) {
            others |= load(words + at + i) ^ words[0];
        }
        if (above(others, splat(0)) | above(splat(0), others))
            break;
    }
    int found = 0;
    for (at += !at; at < count && found != (TW_RISES | TW_FALLS); at += LONG_STRIDE)
        found |= trend_into(words + at, (int)TW_MIN(count - at, LONG_STRIDE), order);
    return found;
}

static void mirror(void *words, int64_t count, int64_t first, int64_t end) {
    word *restrict front = words;
    word *restrict back = (word *)words + count - 1;
    for (int64_t i = first; i < end; i++) {
        const word held = front[i];
        front[i] = back[-i];
        back[-i] = held;
    }
}

#endif
