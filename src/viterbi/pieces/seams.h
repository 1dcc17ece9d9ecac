/* Parallelism in time, by rank convergence with an exact fix-up.
 *
 * The pieces of a sequence are first decoded at once, each guessing how it begins and ends. Paths
 * soon forget both, so most guesses come right within the overlap. A seam is sound if the pieces on
 * its two sides agree on the row before it: on all its values, and on the path's state there. If
 * every seam is sound then, by induction from the start and from the end, the pieces hold just what
 * one pass over the sequence would give. The others are mended in rounds: values first, from left
 * to right, then states, from right to left. */
#ifndef TW_VITERBI_SEAMS_H
#define TW_VITERBI_SEAMS_H

#include "viterbi/pieces/engine.h"

/* The pieces are in the order of their steps. */
tw_status tw_decode_pieces(const tw_decoding *decoding, tw_piece *pieces, int64_t count);

#endif
