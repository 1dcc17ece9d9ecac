/* From a catalogue to its tree. */
#ifndef TW_PAIRS_BUILD_H
#define TW_PAIRS_BUILD_H

#include "pairs/job.h"
#include "pairs/tree/run_stage.h"

/* Checks the points of a side, which must have some, and fills in its tree, shift and sums. The
 * tree lasts as long as the workshop. */
tw_status tw_build_tree(tw_workshop *workshop, const tw_pairs_job *job, tw_side *side);

/* Refuses the first bad point of the build's catalogue, or else sets the build's shift. */
tw_status tw_judge_census(tw_workshop *workshop, const char *name, tw_census census,
                          tw_build *build);

/* The seconds that the trees of a job take on a device, copies included. */
double tw_build_seconds(const tw_context *context, const tw_pairs_job *job, tw_device device);

/* No more than the job's trees take of the GPU, with the copies of their catalogues. */
double tw_least_tree_bytes(const tw_pairs_job *job);

#endif
