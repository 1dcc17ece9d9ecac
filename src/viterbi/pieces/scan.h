/* Parallelism in time where paths do not merge. A piece is probed once for each state. Probes from
 * unit vectors give its (max, +) matrix, and a scan over those gives the vector that each piece
 * begins with. Probes that end in each state give a map from its last state to the one before it,
 * and a scan over those gives the state that each piece ends in. The seams are checked afterwards
 * as ever, so a matrix too steep for float64 costs time but changes no result. */
#ifndef TW_VITERBI_SCAN_H
#define TW_VITERBI_SCAN_H

#include "viterbi/pieces/engine.h"

/* Gives the chosen pieces their first vectors if `direction` is 1, or their last states if it is
 * -1. Each leans on a piece that is chosen too, or is right. Those that had them are chosen no
 * more. */
tw_status tw_scan_pieces(const tw_decoding *decoding, tw_piece *pieces, bool *chosen, int64_t count,
                         int direction);

/* For `count` pieces like this one, with the round that follows. */
double tw_scan_seconds(const tw_decoding *decoding, const tw_piece *like, double count);

#endif
