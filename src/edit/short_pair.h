/* The global distance of one short pair, which takes less time than planning it would. The pattern
 * is one 64-bit word of Myers' algorithm. A symbol's matches are the AND of one table for each of
 * its bytes, and only the entries that the pair uses are ever set. */
#ifndef TW_EDIT_SHORT_PAIR_H
#define TW_EDIT_SHORT_PAIR_H

#include "edit/myers.h"

#include <stdbool.h>
#include <stdint.h>

enum { TW_SHORT_PATTERN = 64, TW_SHORT_TEXT = 4096 };

static inline bool tw_is_short_pair(int64_t m, int64_t n) {
    return m >= 0 && m <= TW_SHORT_PATTERN && n <= TW_SHORT_TEXT;
}

/* It is inlined so that `size`, the bytes of a symbol, is a constant. */
__attribute__((always_inline)) static inline int
tw_short_distance(const uint8_t *pattern, int m, const uint8_t *text, int n, int size) {
    uint64_t matches[4][256];
    for (int i = 0; i < n * size; i++)
        matches[i % size][text[i]] = 0;
    for (int i = 0; i < m * size; i++)
        matches[i % size][pattern[i]] = 0;
    for (int i = 0; i < m * size; i++)
        matches[i % size][pattern[i]] |= (uint64_t)1 << i / size;

    uint64_t rising = UINT64_MAX;
    uint64_t falling = 0;
    for (int j = 0; j < n; j++) {
        uint64_t differs = 0;
        for (int byte = 0; byte < size; byte++)
            differs |= ~matches[byte][text[j * size + byte]];
        const uint64_t sum = rising + TW_RISING_MATCH(rising, differs);
        const uint64_t minus_above = TW_MINUS_ABOVE(sum, rising, differs);
        const uint64_t costly = TW_COSTLY(differs, minus_above, falling);
        const uint64_t plus_above = TW_PLUS(falling, costly, rising) << 1 | 1;
        rising = TW_RISING(minus_above, costly, plus_above);
        falling = TW_FALLING(plus_above, costly);
    }
    const uint64_t rows = m ? UINT64_MAX >> (TW_SHORT_PATTERN - m) : 0;
    return n + __builtin_popcountll(rising & rows) - __builtin_popcountll(falling & rows);
}

#endif
