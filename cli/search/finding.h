/* The hits of a share of the queries. */
#ifndef CLI_SEARCH_FINDING_H
#define CLI_SEARCH_FINDING_H

#include "edit/shares.h"
#include "formats/hit.h"

/* Calls `take` for each, in the order of tw_search. Queries are counted from the batch's start. */
void find_hits(const share *part, const tw_search_options *options,
               void (*take)(void *user, const hit *found), void *user);

#endif
