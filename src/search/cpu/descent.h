/* Takes a pattern down a table, a row for each of its symbols. This is the step of edit/myers.h
 * turned by a quarter: a word holds columns of the targets, so `rising` and `falling` run along a
 * row, and `plus` and `minus` down a column. What is left at the end is the last row, with every
 * end in it. */
#ifndef TW_SEARCH_CPU_DESCENT_H
#define TW_SEARCH_CPU_DESCENT_H

#include "edit/myers.h"
#include "search/cpu/table.h"

typedef struct tw_search_word {
    tw_u32v rising, falling;
    tw_u32v differed, was_costly; /* only for swaps */
} tw_search_word;

/* What passes from a word to the next, in the lowest bit of each lane. */
typedef struct tw_search_carry {
    tw_u32v plus, minus, offer;
} tw_search_carry;

typedef struct tw_search_descent {
    const tw_search_table *table;
    const uint8_t *symbols;
    int32_t symbol_size;
    bool swaps;
    int64_t low, high; /* the diagonals that matter. Steps outside them may be taken to cost 1 */
} tw_search_descent;

TW_ALWAYS_INLINE tw_search_word tw_search_top_row(tw_edit_mode mode) {
    return (tw_search_word){.rising = tw_splat(mode == TW_EDIT_INFIX ? 0 : ~0U),
                            .differed = tw_splat(~0U)};
}

TW_ALWAYS_INLINE const tw_u32v *tw_search_row(const tw_search_descent *descent, int32_t row) {
    return descent->table->rows +
           descent->table->start_of[tw_symbol_at(descent->symbols, descent->symbol_size, row)];
}

/* Without a carry, the word is a whole row. */
TW_ALWAYS_INLINE void tw_search_step(int bits, bool swaps, tw_search_word *word, tw_u32v differs,
                                     tw_search_carry *carry) {
    if (swaps) {
        const tw_u32v offers = tw_and_not(word->was_costly, differs);
        const tw_u32v differed = word->differed;
        tw_u32v taken = tw_add_lanes(bits, offers, offers);
        if (carry) {
            taken |= carry->offer;
            carry->offer = offers >> 31;
        }
        word->differed = differs;
        differs = TW_LOGIC(TW_UNSWAPPED, differs, taken, differed);
    }
    tw_u32v sum = tw_add_lanes(bits, word->rising, tw_and_not(word->rising, differs));
    if (carry)
        sum += carry->minus;
    const tw_u32v minus_before = TW_LOGIC(TW_MINUS_ABOVE, sum, word->rising, differs);
    const tw_u32v costly = word->was_costly =
        TW_LOGIC(TW_COSTLY, differs, minus_before, word->falling);
    if (!carry) { /* the complement shifts in the plus of the left edge by itself */
        const tw_u32v level = TW_LOGIC(TW_NOT_PLUS, word->falling, costly, word->rising);
        const tw_u32v level_before = tw_add_lanes(bits, level, level);
        word->rising = TW_LOGIC(TW_RISING_FROM_NOT_PLUS, minus_before, costly, level_before);
        word->falling = TW_LOGIC(TW_FALLING_FROM_NOT_PLUS, costly, level_before, costly);
        return;
    }
    const tw_u32v plus = TW_LOGIC(TW_PLUS, word->falling, costly, word->rising);
    const tw_u32v plus_before = (plus + plus) | carry->plus;
    carry->plus = plus >> 31;
    carry->minus = tw_and_not(word->rising, costly) >> 31;
    word->rising = TW_LOGIC(TW_RISING, minus_before, costly, plus_before);
    word->falling = tw_and_not(plus_before, costly);
}

/* Leaves row `rows` in the words from `first` up to `end` of `row`. The matrix is taken to begin at
 * the first of them. `carries` has room for each row. */
void TW_SIMD_NAME(tw_search_descend)(const tw_search_descent *descent, tw_edit_mode mode,
                                     int32_t rows, int32_t first, int32_t end,
                                     tw_search_carry *carries, tw_u32v (*row)[2]);

#endif
