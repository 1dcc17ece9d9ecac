/* The work on one block of queries, whose patterns fall into classes of lengths. */
#ifndef TW_SEARCH_CLASSES_H
#define TW_SEARCH_CLASSES_H

#include "search/job.h"

enum { TW_SEARCH_CLASSES = 32 };

typedef struct tw_search_classes {
    tw_parts parts;
    tw_search_problem classes[TW_SEARCH_CLASSES];
} tw_search_classes;

/* The largest distance that a query of m symbols can have as a hit. */
int32_t tw_search_first_bound(const tw_search_job *job, int32_t m);

/* Counts all the patterns into `all`, which is zero, and into the job's whole problem. */
void tw_search_count_classes(tw_search_job *job, tw_search_classes *all);

/* Gives the job's strings a device, and lays the targets out for it. */
tw_status tw_search_place(tw_workshop *workshop, tw_search_job *job);

/* Gives the sink an empty list, whose keys `*listed` counts. */
tw_status tw_search_open_list(tw_search_job *job, double capacity, unsigned long long *listed);

/* These do the sink's block, as `share` of the call's progress. */
tw_status tw_search_list_hits(tw_search_job *job, double share);
tw_status tw_search_fill_rows(tw_search_job *job, double share);

#endif
