/* What the host hands to the kernels of the radix sort, and the sizes on which both must agree. */
#ifndef TW_SORT_GPU_RADIX_ARGUMENTS_H
#define TW_SORT_GPU_RADIX_ARGUMENTS_H

#include "sort/gpu/arguments.h"

enum { TW_RADIX = 256, TW_MOST_DIGITS = 8, TW_COUNTING_KEYS = 8 };

/* So that two blocks of the most threads fit a multiprocessor of 228 KB. */
#define TW_RADIX_THREAD_KEYS(key_size, value_size)                                                 \
    ((value_size) == 0 ? 128 / (key_size) : (key_size) + (value_size) == 8 ? 28 : 16)

/* A row of 32 ordered keys takes one place more, or evenly spread digits would share a bank. */
enum { TW_RADIX_ROW = TW_WARP + 1 };

/* Where the arrays of a tile start in shared memory, in bytes. A shift for each digit is first. */
typedef struct tw_radix_layout {
    int counters; /* of each warp */
    int ordered;  /* the keys; and once they are written, the values in their first order */
    int origins;  /* where each ordered key was, if there are values */
    int end;
} tw_radix_layout;

TW_SHARED tw_radix_layout tw_radix_layout_of(int key_size, int value_size, int warps) {
    const int rows = warps * TW_RADIX_THREAD_KEYS(key_size, value_size);
    const int counters = TW_RADIX * (int)sizeof(int64_t);
    const int ordered = counters + warps * TW_RADIX * (int)sizeof(unsigned);
    const int origins = ordered + rows * TW_RADIX_ROW * TW_MAX(key_size, value_size);
    const int end = origins + (value_size ? rows * TW_RADIX_ROW * (int)sizeof(uint16_t) : 0);
    const tw_radix_layout layout = {counters, ordered, origins, end};
    return layout;
}

/* Indices travel in 32 bits if they fit, and the last pass widens them. */
TW_SHARED int tw_radix_value_size(const tw_sort_job *job) {
    return job->value_size && !job->values && job->count <= UINT32_MAX ? 4 : job->value_size;
}

/* It starts as zeros, and so do the statuses after it. */
typedef struct tw_radix_tally {
    unsigned long long counts[TW_MOST_DIGITS][TW_RADIX];
    unsigned varying; /* a bit for each digit in which keys differ */
    unsigned tickets;
    char to_cache_line[120];
} tw_radix_tally;

typedef struct tw_radix_arguments {
    tw_sort_job job;
    /* Where a pass writes if an odd number follow it, and if an even number do. The second may lie
     * in the memory of the output. */
    tw_sort_arrays spare, between;
    tw_radix_tally *tally;
    uint64_t *statuses; /* TW_RADIX for each tile */
    int digit;
    bool ballots; /* whether to rank by ballots from the start */
} tw_radix_arguments;

TW_SHARED tw_sort_arrays tw_radix_destination(const tw_radix_arguments *arguments, int later) {
    return later && later % 2 == 0 ? arguments->between
                                   : tw_sort_destination(&arguments->job, arguments->spare, later);
}

/* A bit for each digit that gets a pass. There is at least one, and in place an even number, as the
 * first must not write what it reads. */
TW_SHARED unsigned tw_radix_passes(const tw_sort_job *job, unsigned varying) {
    const bool in_place = job->sorted == job->keys || tw_sorts_values_in_place(job);
    const unsigned passes = varying ? varying : 1;
    return in_place && tw_popcount(passes) % 2 ? passes | (passes + 1) : passes;
}

#endif
