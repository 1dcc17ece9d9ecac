/* The stages of a count on one device, which a whole job and a piece of one share. */
#ifndef TW_PAIRS_COUNTING_H
#define TW_PAIRS_COUNTING_H

#include "pairs/totals.h"
#include "primitive/workshop.h"

/* The job's workload is set, unless it is in GPU memory. `more_on_gpu` is the seconds that the GPU
 * would spend beside one count and its trees. */
tw_status tw_choose_counter(tw_context *context, const tw_pairs_job *job, double more_on_gpu,
                            tw_device *device);

/* The shape of the job's ledger, without totals. */
tw_ledger tw_ledger_for(const tw_context *context, const tw_pairs_job *job, tw_device device);

/* Gives the job an empty ledger, and opens a workshop for its trees. */
tw_status tw_begin_counting(tw_context *context, tw_device device, tw_pairs_job *job,
                            tw_workshop *workshop);

/* Adds the pairs of the job's trees to its ledger, as `share` of the call's progress. */
tw_status tw_meet_trees(tw_workshop *workshop, tw_pairs_job *job, double share);

/* Follows every successful beginning, and passes `status` on. The ledger is added to the totals
 * only if all went well. */
tw_status tw_end_counting(tw_workshop *workshop, tw_pairs_job *job, tw_totals *totals,
                          tw_status status);

#endif
