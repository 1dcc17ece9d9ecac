/* Running some of a job's pieces, and changing what a piece is given. */
#ifndef TW_VITERBI_ROUND_H
#define TW_VITERBI_ROUND_H

#include "viterbi/pieces/engine.h"

/* Runs the pieces that are `chosen`, or all if that is NULL. */
tw_status tw_run_round(const tw_decoding *decoding, tw_piece *pieces, const bool *chosen,
                       int64_t count);

/* What a round would take, of `count` pieces like this one. */
double tw_round_seconds(const tw_decoding *decoding, const tw_piece *like, double count);

static inline bool tw_follows(const tw_piece *piece) {
    return piece->from > 0;
}

static inline double *tw_last_vector(const tw_decoding *decoding, const tw_piece *piece) {
    return piece->vectors + decoding->job->scores.states;
}

/* Makes a piece that follows another begin with its first vector, in place of a guess. */
static inline void tw_resume(tw_piece *piece) {
    const int32_t dropped = piece->from - 1;
    piece->first += dropped;
    piece->rows -= dropped;
    piece->from -= dropped;
    piece->to -= dropped;
    piece->opening = TW_FROM_VECTOR;
}

/* Makes a piece stop at the last row that it owns. */
static inline void tw_close_at(tw_piece *piece, int closing) {
    piece->rows = piece->to;
    piece->closing = (int16_t)closing;
}

#endif
