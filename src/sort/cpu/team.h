/* The threads of one sort. They share work as OpenMP tasks, which nest: a thread that meets a long
 * segment, or a long piece of one, cuts it up for whichever threads are idle. */
#ifndef TW_SORT_CPU_TEAM_H
#define TW_SORT_CPU_TEAM_H

#include "core/progress.h"
#include "sort/cpu/kernels.h"
#include "sort/job.h"

enum {
    TW_SORT_MAX_PARTS = 256,
    TW_SORT_LEAST_PART = 16384, /* keys; for fewer, a task costs too much beside a pass over them */
    TW_SORT_LONGEST_STRETCH = TW_SORT_LEAST_PART / 2, /* of several segments; no task is shorter */
};

typedef struct tw_team {
    const tw_sort_job *job;
    const tw_sort_kernels *for_keys, *for_tags;
    int threads;
    int64_t part_length; /* the least that a pass gives to a task */
    int64_t task_length; /* the most that quicksort leaves to one */
    tw_progress *progress;
    _Atomic int64_t done; /* keys */
} tw_team;

/* How many parts a pass over `count` items has. */
static inline int tw_team_parts(const tw_team *team, int64_t count) {
    return count < 2 * team->part_length
               ? 1
               : (int)TW_MIN(count / team->part_length, TW_SORT_MAX_PARTS);
}

static inline int64_t tw_part_start(int64_t count, int parts, int part) {
    return count * part / parts;
}

typedef void tw_part_body(void *shared, int part, int64_t first, int64_t end);

void tw_team_share(tw_team *team, int64_t count, tw_part_body *body, void *shared);

/* A pass over `count` items, which is complete on return, even if the call is cancelled. */
static inline void tw_team_for(tw_team *team, int64_t count, tw_part_body *body, void *shared) {
    if (tw_team_parts(team, count) == 1)
        body(shared, 0, 0, count);
    else
        tw_team_share(team, count, body, shared);
}

/* Counts keys as sorted. Returns false once the call is cancelled. */
bool tw_team_advance(tw_team *team, int64_t count);

/* Sorts words in place. If the call is cancelled, they are left in any order. */
void tw_team_sort(tw_team *team, const tw_sort_kernels *kernels, void *words, int64_t count,
                  tw_word_order order);

#endif
