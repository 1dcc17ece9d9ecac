/* A search or a matrix whose strings, or whose hits, are too many for the GPU. */
#ifndef TW_SEARCH_PORTIONS_H
#define TW_SEARCH_PORTIONS_H

#include "search/job.h"
#include "tune/portions.h"

/* What a listed key takes of the GPU, with its sorting and trimming. */
enum { TW_SEARCH_KEY_BYTES = 28 };

/* What some of the targets take. */
double tw_search_target_bytes(const tw_search_job *job, int64_t first, int64_t end);

/* How many of the next `most` queries leave room for targets. At least one does. */
int64_t tw_search_fit_block(const tw_search_job *job, int64_t most);

/* Does the sink's block on the job's `portions_on`, unless it finds the block crowded. */
tw_status tw_search_run_portions(tw_search_job *job, double share);

#endif
