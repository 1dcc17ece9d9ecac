/* Samples what the cost models and the early exits go by. */
#ifndef TW_SEARCH_STATISTICS_H
#define TW_SEARCH_STATISTICS_H

#include "search/job.h"

enum { TW_SEARCH_RUN = 4 }; /* symbols, for the job's run_collision */

/* The symbols must be ready. */
void tw_search_take_statistics(tw_search_job *job);

/* A sieve makes related reads cheap, and leaves the others as dear as ever. Where the choice of the
 * device may hang on that, this seeks the first few queries to learn the job's `related`. Its whole
 * problem must be counted. */
tw_status tw_search_sample_queries(tw_search_job *job);

#endif
