/* From a catalogue to its tree. */
#ifndef TW_PAIRS_BUILD_H
#define TW_PAIRS_BUILD_H

#include "pairs/job.h"
#include "pairs/tree/run_stage.h"

/* Checks the points of each side, and fills in its tree, shift and sums. The trees last as long as
 * the workshop. */
tw_status tw_build_trees(tw_workshop *workshop, tw_pairs_job *job);

/* The seconds that this takes on a device, copies included. */
double tw_build_seconds(const tw_context *context, const tw_pairs_job *job, tw_device device);

#endif
