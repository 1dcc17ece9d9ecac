/* A piece of a sequence: the unit of work of every fast variant, on both devices.
 *
 * Floors. A kernel works on integers of limited range, in int32 or float64. Its model is the true
 * one with each score counted down from the highest of its kind (for emissions, of its step), and
 * raised to a floor: -F for the start, the end and transitions, and -2 F for emissions. Each row of
 * the trellis is counted down from the highest value of the row before. So no value is above 0 or
 * below -3 F, and no sum below -4 F, which the type holds exactly.
 *
 * Raising can only flatter a path. If the best path, with its ties broken as usual, has no raised
 * score, it is the true best path too. And it has none if each maximum that the traceback takes, of
 * a value plus a transition or an end score, is above -F. Such a path is `trusted`. */
#ifndef TW_VITERBI_PIECE_H
#define TW_VITERBI_PIECE_H

#include "viterbi/path.h"

/* -F, for int32 if `narrow` and else for float64. */
TW_SHARED double tw_floor(bool narrow) {
    return narrow ? -0x1p29 : -0x1p51;
}

TW_SHARED double tw_raised_start(const tw_scores *scores, int state, double floor) {
    return tw_raised(tw_table_row(scores, TW_START_ROW)[state], scores->scale, scores->start_top,
                     floor);
}

TW_SHARED double tw_raised_end(const tw_scores *scores, int state, double floor) {
    return tw_raised(tw_table_row(scores, TW_END_ROW)[state], scores->scale, scores->end_top,
                     floor);
}

/* States past the last, which pad a matrix, are at the floor. */
TW_SHARED double tw_raised_transition(const tw_scores *scores, int from, int to, double floor) {
    if (from >= scores->states || to >= scores->states)
        return floor;
    return tw_raised(tw_transition(scores, from, to), scores->scale, scores->transition_top, floor);
}

/* What row 0 holds. */
enum {
    TW_FROM_START,  /* the start scores and its emissions */
    TW_FROM_GUESS,  /* its emissions alone */
    TW_FROM_VECTOR, /* the piece's first vector */
};

/* Where the traceback begins in the last row, if not at a given state. */
enum {
    TW_TO_END = -1,   /* at the best state, counting the end scores */
    TW_TO_GUESS = -2, /* at the best state */
    TW_NO_TRACE = -3, /* nowhere: the piece finds its vectors and its drift */
};

/* A piece has a row for each of a run of steps. It owns some of them; those before and after only
 * improve its guesses. It follows another piece of its sequence unless it owns row 0. */
typedef struct tw_piece {
    int64_t first; /* the step of row 0 */
    /* NULL for a whole sequence. Otherwise two rows, which the kernel writes: the one before the
     * first that is owned, and the last that is. */
    double *vectors;
    int32_t rows;
    int32_t from, to; /* the rows that it owns */
    int32_t place;    /* on the GPU, of row 0 among the rows of its launch */
    int16_t opening, closing;
    bool kept; /* whether to store and score the path of the rows that it owns */

    /* What the kernel finds. */
    bool trusted;         /* in the transitions into the rows that it owns, and at the end */
    int16_t before, last; /* the states of the path in the rows of the two vectors */
    union {
        __int128 score;
        double drift; /* the sum of the highest values of all rows but the last */
    };
} tw_piece;

TW_SHARED bool tw_ends_sequence(const tw_piece *piece) {
    return piece->closing == TW_TO_END && piece->to == piece->rows;
}

/* Row 0, given its raised emission. */
TW_SHARED double tw_first_value(const tw_scores *scores, const tw_piece *piece, int state,
                                double emission, double floor) {
    if (piece->opening == TW_FROM_VECTOR)
        return piece->vectors[state]; /* NOLINT(*NullDereference): it follows a seam */
    return emission + (piece->opening == TW_FROM_START ? tw_raised_start(scores, state, floor) : 0);
}

/* The block that begins at a row which the piece owns, given the path's state in each row. */
TW_SHARED tw_block tw_block_at(const tw_piece *piece, int row, const uint32_t *states) {
    const int steps = TW_MIN(piece->to - row, TW_BLOCK_STEPS);
    const tw_block block = {piece->first + row, steps, row == 0,
                            row + steps == piece->to && tw_ends_sequence(piece), states + row};
    return block;
}

/* Kernels for up to 8 states keep a row's predecessors in one word, with 4 bits for each state. */
enum { TW_FEW_STATES = 8, TW_CHOICE_BITS = 4, TW_UNTRUSTED_CHOICE = 8 };

#endif
