/* How the CPU kernels keep their bands narrow.
 *
 * A pass assumes that the distance is at most k. A cell is live if its score, plus the gaps that
 * the lengths still force, is at most k. That sum never falls along a diagonal, so a diagonal that
 * is dead in one row is dead below it, and the band only shrinks. If it dies out, the row that it
 * reached says roughly how large k should have been. The guesses decide only the time taken. */
#ifndef TW_EDIT_CPU_PRUNING_H
#define TW_EDIT_CPU_PRUNING_H

#include <math.h>

#include "edit/band.h"
#include "edit/cpu/shapes.h"

typedef struct tw_edit_guess {
    int32_t k;
    int32_t floor, ceiling; /* k need not leave this range */
    int misses;             /* estimates that proved too low */
} tw_edit_guess;

/* `free_width` is a width of band that costs the kernel little more than none. */
static inline tw_edit_guess tw_edit_first_guess(const tw_edit_job *job, const tw_edit_pair *pair,
                                                int32_t free_width) {
    tw_edit_guess guess = {pair->limit, tw_edit_floor(job->mode, 0, pair->goal), pair->limit, 0};
    if (!tw_edit_takes_one_pass(job) && guess.ceiling - guess.floor > 2 * free_width)
        guess.k = guess.floor + free_width;
    return guess;
}

/* After `rows` rows of m, every path had a sum over k: at best `least`. Returns false if k was
 * already the limit. */
static inline bool tw_edit_next_guess(tw_edit_guess *guess, int32_t m, int32_t rows,
                                      int32_t least) {
    if (guess->k >= guess->ceiling)
        return false;
    double room = guess->k - guess->floor;
    double spent = TW_MAX(least, guess->k + 1) - guess->floor;
    /* The margin covers the counting noise, and grows if the edits prove unevenly spread. */
    double estimate =
        spent * m / TW_MAX(rows, 1) * (1.04 + 2.5 / sqrt(spent) + 0.2 * guess->misses);
    if (estimate > 8 * room) /* too far to trust: first take a look that costs little */
        estimate = fmin(3 * room, estimate / 4);
    else
        guess->misses++;
    guess->k = (int32_t)fmin(guess->floor + estimate, guess->ceiling);
    return true;
}

/* Takes the result of a pass that reached the last row. Returns whether the pair is decided. */
static inline bool tw_edit_accept(tw_edit_guess *guess, int32_t m, int32_t distance) {
    if (distance <= guess->k || guess->k >= guess->ceiling)
        return true;
    guess->ceiling = TW_MIN(guess->ceiling, distance);
    return !tw_edit_next_guess(guess, m, m, distance);
}

/* Walks the last row of a strip, a chunk at a time, and notes which chunks may hold live cells. */
typedef struct tw_edit_scout {
    int32_t column, score;
    int32_t goal; /* the column of this row on the diagonal that ends the matrix */
    int32_t k;
    bool global, swaps;
    int32_t live_from, live_to; /* columns; live_to is 0 while there are none */
    int32_t least;
} tw_edit_scout;

static inline tw_edit_scout tw_edit_scout_from(const tw_edit_job *job, const tw_edit_pair *pair,
                                               int32_t k, int32_t row, int32_t column,
                                               int32_t score) {
    return (tw_edit_scout){.column = column,
                           .score = score,
                           .goal = pair->goal + row,
                           .k = k,
                           .global = job->mode == TW_EDIT_GLOBAL,
                           .swaps = job->swaps,
                           .least = INT32_MAX};
}

static inline void tw_edit_scout_chunk(tw_edit_scout *scout, uint32_t plus, uint32_t minus) {
    int32_t next = scout->column + TW_EDIT_TILE_COLUMNS;
    int32_t gaps = TW_MAX(scout->column - scout->goal, scout->global ? scout->goal - next : 0);
    int32_t lowest = scout->score - tw_popcount(minus);
    int32_t least = (int32_t)TW_MIN((int64_t)lowest + TW_MAX(gaps, 0), INT32_MAX);
    if (least <= scout->k) {
        scout->live_from = scout->live_to ? scout->live_from : scout->column;
        scout->live_to = next;
    }
    scout->least = TW_MIN(scout->least, least);
    scout->score = lowest + tw_popcount(plus);
    scout->column = next;
}

/* Shrinks a band to the diagonals that are live in `row`. Returns false if there are none. */
static inline bool tw_edit_tighten(tw_edit_band *band, const tw_edit_scout *scout, int32_t row) {
    if (scout->swaps) /* they need dead neighbours too */
        return scout->live_to;
    if (scout->live_from > 0) /* otherwise diagonals that begin further down may be live */
        band->low = TW_MAX(band->low, scout->live_from - row);
    band->high = TW_MIN(band->high, scout->live_to - row);
    return scout->live_to && band->low <= band->high;
}

#endif
