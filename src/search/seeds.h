/* The pigeonhole filter. If a pattern has k + 1 seeds that do not overlap, one of them occurs
 * unchanged in each of its hits within k. Where swaps count, a symbol is left between seeds, so
 * that one swap cannot spoil two. The seeds of many patterns go into one table, and the targets are
 * read once. */
#ifndef TW_SEARCH_SEEDS_H
#define TW_SEARCH_SEEDS_H

#include "search/job.h"

/* A lead is the index of a pattern, above a place: a target, or if ends are listed an end that is
 * within the pattern's reach of the hit's. */
enum { TW_SEARCH_LEAD_SHIFT = 44 };

static inline int64_t tw_search_lead_place(const tw_search_job *job, int64_t target) {
    return tw_search_first_place(&job->sink, target) / 2;
}

/* The largest distance that a pattern has enough seeds for, or -1. */
static inline int32_t tw_search_reach(const tw_search_job *job, int32_t m, int32_t seed_length) {
    const int32_t gap = job->corpus.host.swaps;
    return (m + gap) / (seed_length + gap) - 1;
}

typedef struct tw_search_seeding {
    const tw_search_problem *problem;
    int32_t seed_length;
    int threads;
    /* For each pattern, the distance to find leads for, or -1. It becomes -1 if the pattern has
     * more than `most_each` leads, and those listed are then to be ignored. */
    int32_t *reaches;
    uint32_t most_each;
    double most_steps;    /* through the table, after which the leads count as overflowing */
    int64_t steps;        /* taken so far */
    tw_search_list leads; /* in any order, and maybe repeated */
} tw_search_seeding;

/* Of the seed at `offset` in pattern number `p`. Its high bits are the best mixed. */
uint64_t tw_search_seed_hash(const tw_search_seeding *seeding, int64_t p, int32_t offset);

/* Lists the offsets of reach + 1 seeds for each pattern in turn. */
tw_status tw_search_choose_seeds(const tw_search_seeding *seeding, int32_t *offsets);

tw_status tw_search_find_leads(tw_search_seeding *seeding);

#endif
