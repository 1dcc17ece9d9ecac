/* What the sweeps of both devices share. A lane owns a piece: a whole target, or in a search for
 * ends a stretch of one. It starts a pattern's length plus the bound before the ends that it owns,
 * which is as far back as a hit can reach. */
#ifndef TW_SEARCH_SWEEP_H
#define TW_SEARCH_SWEEP_H

#include "search/outline.h"
#include "search/sink.h"

enum {
    TW_SEARCH_BLOCK = 16,     /* symbols that the GPU loads at once */
    TW_SEARCH_PIECE_STEP = 32 /* a piece starts at a multiple of this in its target */
};

/* Pieces are in the order of their targets' lengths, but for a matrix on the CPU: see pieces.c. */
typedef struct tw_search_piece {
    uint32_t first_block; /* in the GPU's copy of the text */
    int32_t length;
    int32_t target;
    int32_t column; /* it owns the ends after this one, and this one if it is 0 */
} tw_search_piece;

TW_SHARED int32_t tw_search_lead(const tw_search_piece *piece, int32_t m, int32_t bound) {
    const int64_t reach =
        TW_CEIL_DIV((int64_t)m + bound, TW_SEARCH_PIECE_STEP) * TW_SEARCH_PIECE_STEP;
    return (int32_t)TW_MIN(reach, piece->column);
}

/* By this many steps along a diagonal, nearly all unrelated strings are over the bound. */
TW_SHARED int32_t tw_search_depth(float steps_per_edit, int32_t bound) {
    return (int32_t)(steps_per_edit * (float)(TW_MIN(bound, 1 << 24) + 2)) + 1;
}

/* Up to 32 columns of the last row, the first in bit 0, and a walk along them. */
typedef struct tw_search_walk {
    uint32_t plus, minus;
    int32_t first_score, width; /* the score before the first column */
    int32_t column, score;
} tw_search_walk;

TW_SHARED tw_search_walk tw_search_walk_from(uint32_t plus, uint32_t minus, int32_t score,
                                             int32_t width) {
    const tw_search_walk walk = {plus, minus, score, width, 0, score};
    return walk;
}

/* Goes to the next column within the bound, if there is one. A score falls by at most 1 a column.
 */
TW_SHARED bool tw_search_walk_on(tw_search_walk *walk, int32_t bound) {
    do {
        walk->column += TW_MAX(walk->score - bound, 1);
        if (walk->column > walk->width)
            return false;
        const uint32_t passed = ~0U >> (32 - walk->column);
        walk->score = walk->first_score + tw_popcount(walk->plus & passed) -
                      tw_popcount(walk->minus & passed);
    } while (walk->score > bound);
    return true;
}

#endif
