/* A sort as the variants see it. It is the operation's problem, and kernels take it as it is. */
#ifndef TW_SORT_JOB_H
#define TW_SORT_JOB_H

#include "primitive/segments.h"
#include "primitive/types.h"

typedef struct tw_sort_job {
    const void *keys;
    void *sorted;        /* may be the keys; may be NULL if there are sorted values */
    const void *values;  /* NULL if each key's value is its index, or there are none */
    void *sorted_values; /* may be the values */
    int64_t count;       /* at least 1 */
    tw_segments segments;
    tw_type type;
    int value_size; /* 0 for keys alone, 4 or 8 */
    bool descending;
} tw_sort_job;

/* Keys go in the order of their tw_sort_rank under this. */
TW_SHARED tw_order tw_sort_order(const tw_sort_job *job) {
    return tw_order_of(job->type, job->descending);
}

TW_SHARED bool tw_sorts_values_in_place(const tw_sort_job *job) {
    return job->values && job->sorted_values == job->values;
}

/* Whether the order of equal keys could show: through values, or zeros and NaNs that differ. */
TW_SHARED bool tw_sort_shows_ties(const tw_sort_job *job) {
    return job->value_size || tw_is_float(job->type);
}

#endif
