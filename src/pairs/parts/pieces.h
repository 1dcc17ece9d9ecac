/* Counting an extent of a job, in as many pieces as the device's memory calls for. */
#ifndef TW_PAIRS_PIECES_H
#define TW_PAIRS_PIECES_H

#include "pairs/totals.h"

/* For a job in host memory. Checks its points, sets its shifts and sums, and adds the extent's
 * pairs to the totals. */
tw_status tw_count_in_pieces(tw_context *context, tw_pairs_job *job, const tw_pair_options *options,
                             tw_extent extent, tw_totals *totals);

#endif
