/* The exact totals of a count, or of some of its parts. Callers store them, so their layout is
 * fixed: docs/pairs.md has it. */
#ifndef TW_PAIRS_TOTALS_H
#define TW_PAIRS_TOTALS_H

#include "pairs/job.h"

/* A stretch of a count's work, all of which runs from 0 up to TW_WHOLE. */
typedef struct tw_extent {
    uint64_t from, to;
} tw_extent;
#define TW_WHOLE (UINT64_C(1) << 62)

typedef struct tw_totals {
    uint64_t version;             /* 0 if they are empty */
    uint64_t options, catalogues; /* digests */
    int64_t same, shift;          /* products of weights are in units of 2^-shift */
    /* Each extent adds a hash of its end and takes one of its start, so those that meet cancel. */
    uint64_t seams;
    /* A row of bins for all pairs, and for each patch one for the pairs that have a point in it.
     * Then the sums of each side. */
    tw_total cells[];
} tw_totals;

/* Where a side's sums start among the cells. */
static inline int64_t tw_sums_place(const tw_pair_options *options, int side) {
    return (int64_t)(1 + options->patches) * options->bins +
           (int64_t)side * TW_MAX(options->patches, 1);
}

static inline size_t tw_totals_bytes(const tw_pair_options *options) {
    return sizeof(tw_totals) + (size_t)tw_sums_place(options, 2) * sizeof(tw_total);
}

tw_status tw_check_totals_pointer(tw_context *context, const uint64_t *totals);

void tw_add_ledger(tw_totals *totals, const tw_pairs_job *job);

/* Says what the totals are of, for a caller who gets them. The job is in host memory. */
void tw_label_totals(tw_totals *totals, const tw_pairs_job *job, const tw_pair_options *options,
                     tw_extent extent);

void tw_write_counts(const tw_totals *totals, const tw_pair_options *options,
                     const tw_pair_counts *counts);

#endif
