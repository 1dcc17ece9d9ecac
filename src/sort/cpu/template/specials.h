/* Zeros and NaNs, the floats that can be equal in a sort and differ in their bits. */
#ifndef TW_SORT_CPU_TEMPLATE_SPECIALS_H
#define TW_SORT_CPU_TEMPLATE_SPECIALS_H

#include "sort/cpu/template/vector.h"

#define INFINITE ((word)FOR_WORD(TW_INFINITY32, TW_INFINITY64))

static bool has_specials(const void *floats, int64_t count) {
    const word *words = floats;
    word found = 0;
    for (int64_t i = 0; i < count; i++)
        found |= -(word)((words[i] & WORD_MAX) > INFINITE) | -(word)(words[i] == ~WORD_MAX);
    return found;
}

static tw_specials save_specials(void *floats, int64_t count, tw_word_order order, void *saved) {
    word *words = floats;
    word *next = saved;
    for (int64_t i = 0; i < count; i += LANES) {
        const int lanes = (int)TW_MIN(count - i, LANES);
        const vector v = lanes == LANES ? load(words + i) : load_some(words + i, lanes, splat(1));
        const unsigned plain =
            above(v & WORD_MAX, splat(0)) & ~above(v & WORD_MAX, splat(INFINITE));
        store_some(next, lanes, arrange(v, plain));
        next += LANES - lanes_in(plain);
    }
    const word flip = (word)order.flip;
    tw_specials found = {0};
    for (int64_t i = 0; i < count; i++) {
        const word magnitude = words[i] & WORD_MAX;
        words[i] = magnitude > INFINITE ? WORD_MAX | flip : words[i];
        found.nans += magnitude > INFINITE;
        found.before_zero += ((words[i] ^ flip) < 0) & (magnitude != 0);
    }
    found.zeros = next - (word *)saved - found.nans;
    return found;
}

static void restore_specials(const void *saved, int64_t count, void *zeros, void *nans) {
    word *next_zero = zeros;
    word *next_nan = nans;
    for (int64_t i = 0; i < count; i++) {
        const word special = ((const word *)saved)[i];
        const bool nan = special & WORD_MAX;
        *(nan ? next_nan : next_zero) = special;
        next_nan += nan;
        next_zero += !nan;
    }
}

#endif
