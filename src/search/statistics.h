/* Samples what the cost models and the early exits go by. */
#ifndef TW_SEARCH_STATISTICS_H
#define TW_SEARCH_STATISTICS_H

#include "search/job.h"

enum { TW_SEARCH_RUN = 4 }; /* symbols, for the job's run_collision */

/* The symbols must be ready. */
void tw_search_take_statistics(tw_search_job *job);

#endif
