/* What the cost models expect of the filters. */
#ifndef TW_SEARCH_FILTERS_H
#define TW_SEARCH_FILTERS_H

#include "search/job.h"

/* The bound that a problem's patterns work with. */
double tw_search_working_bound(const tw_search_problem *problem);

/* The share of the targets that their lengths, and a self-join, leave to a pattern. */
double tw_search_length_share(const tw_search_problem *problem);

/* Whether it pays to order targets of one length by their letters, which sharpens outlines. */
bool tw_search_orders_letters(const tw_search_job *job, tw_device device);

/* The share of the groups of a sweep that outlines leave to a pattern. */
double tw_search_outline_share(const tw_search_problem *problem, tw_device device);

/* Of the groups of `lanes` targets that a pattern meets, those that no early exit ends. */
double tw_search_lasting_groups(const tw_search_job *job, double groups, int lanes);

#endif
