/* Words that are a few long runs, each of which rises or falls. They need merging, not sorting. */
#ifndef TW_SORT_CPU_RUNS_H
#define TW_SORT_CPU_RUNS_H

#include "sort/cpu/team.h"

enum { TW_SORT_MOST_RUNS = 4 }; /* to merge more takes about as long as quicksort */

typedef struct tw_runs {
    int count; /* 0 if there are too many */
    int64_t starts[TW_SORT_MOST_RUNS + 1];
    int trends[TW_SORT_MOST_RUNS];
} tw_runs;

tw_runs tw_find_runs(tw_team *team, const tw_sort_kernels *kernels, const void *words,
                     int64_t count, tw_word_order order);

/* Sorts the words of runs in place. If the call is cancelled, they are left in any order. */
void tw_merge_runs(tw_team *team, const tw_sort_kernels *kernels, void *words, const tw_runs *runs,
                   tw_word_order order);

/* Reverses words. */
void tw_mirror(tw_team *team, const tw_sort_kernels *kernels, void *words, int64_t count);

#endif
