/* Sorts the pairs of a batch into classes by their rows. Each class is planned and run on its own,
 * with its pairs ordered by columns, so that the pairs of a vector or a warp end together. */
#ifndef TW_EDIT_CENSUS_H
#define TW_EDIT_CENSUS_H

#include "edit/probe.h"

enum {
    TW_EDIT_CLASSES = 74, /* enough for TW_MAX_LENGTH */
    TW_EDIT_BUCKETS = 128 /* of columns, in each class */
};

/* A class for each count of words up to 8; then up to 10, 12, 16, 20, 24, 32, 40 and so on. */
TW_SHARED int tw_edit_class(int32_t m) {
    uint32_t last_word = (uint32_t)TW_MAX(m - 1, 0) / 32;
    if (last_word < 8)
        return (int)last_word;
    int octave = tw_log2(last_word);
    int quarter = (int)(last_word >> (octave - 2) & 3);
    return 8 + 3 * (octave - 3) + TW_MIN(quarter, 2);
}

/* Orders pairs by class, and then by falling columns in steps of a quarter of an octave. */
TW_SHARED uint32_t tw_edit_key(const tw_edit_pair *pair) {
    uint32_t columns = (uint32_t)TW_MAX(pair->n, 4);
    int octave = tw_log2(columns);
    int bucket = 4 * octave + (int)(columns >> (octave - 2) & 3);
    return (uint32_t)(tw_edit_class(pair->m) * TW_EDIT_BUCKETS + (TW_EDIT_BUCKETS - 1 - bucket));
}

/* The type is the one that CUDA's atomics take. */
typedef struct tw_edit_tally {
    unsigned long long pairs, rows, columns, limits; /* sums */
    unsigned long long max_rows, max_columns;
} tw_edit_tally;

typedef struct tw_edit_census {
    tw_edit_tally classes[TW_EDIT_CLASSES];
    unsigned long long fault;       /* the largest tw_edit_fault */
    uint8_t probes[TW_EDIT_PROBES]; /* from tw_edit_probe, or zeros */
} tw_edit_census;

TW_SHARED void tw_edit_count_pair(tw_edit_tally *tally, const tw_edit_pair *pair) {
    tally->pairs++;
    tally->rows += (unsigned)pair->m;
    tally->columns += (unsigned)pair->n;
    tally->limits += (unsigned)TW_MAX(pair->limit, 0);
    tally->max_rows = TW_MAX(tally->max_rows, (unsigned)pair->m);
    tally->max_columns = TW_MAX(tally->max_columns, (unsigned)pair->n);
}

enum {
    TW_EDIT_DISORDERED = 1,
    TW_EDIT_TOO_LONG = 2,
    TW_EDIT_IN_TARGET = 4,
    TW_EDIT_FAULT_KINDS = 8
};

/* What is wrong with the string between two offsets, or 0. */
TW_SHARED int tw_edit_string_fault(const int64_t *ends) {
    if (ends[0] < 0 || ends[1] < ends[0])
        return TW_EDIT_DISORDERED;
    return ends[1] - ends[0] > TW_MAX_LENGTH ? TW_EDIT_TOO_LONG : 0;
}

/* 0 if both strings of a pair have sound offsets. Otherwise the complement of its index and the
 * kind of fault, so that the first bad pair has the largest value. */
TW_SHARED unsigned long long tw_edit_fault(const tw_edit_job *job, int64_t index) {
    if (job->spans)
        return 0;
    const unsigned long long code = (unsigned long long)index * TW_EDIT_FAULT_KINDS;
    const int in_query = tw_edit_string_fault(job->query_offsets + index);
    if (in_query)
        return ~(code + in_query);
    const int in_target = tw_edit_string_fault(job->target_offsets + index * job->target_step);
    return in_target ? ~(code + TW_EDIT_IN_TARGET + in_target) : 0;
}

#endif
