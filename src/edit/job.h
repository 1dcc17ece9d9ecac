/* A batch as kernels see it, on either device, and one pair of it as a matrix.
 *
 * The pattern runs down the matrix's m rows and the text along its n columns. */
#ifndef TW_EDIT_JOB_H
#define TW_EDIT_JOB_H

#include "core/common.h"
#include "truewarp.h"

typedef struct tw_edit_job {
    const uint8_t *queries, *targets;
    const int64_t *query_offsets, *target_offsets;
    int64_t count;
    int64_t target_step; /* 0 if all queries share one target, else 1 */
    int64_t *distances, *starts, *ends;
    int32_t limit;
    int32_t symbol_size;
    tw_edit_mode mode;
    /* The pass that finds where infix matches start. It is a prefix search with both strings read
     * backward from the ends already found, and each pair's distance as its limit. */
    bool backward;
} tw_edit_job;

/* The stretch of memory that all the queries, or all the targets, fill. */
typedef struct tw_edit_extent {
    const uint8_t *symbols;
    int64_t bytes;
} tw_edit_extent;

TW_SHARED tw_edit_extent tw_edit_extent_of(const uint8_t *symbols, const int64_t *offsets,
                                           int64_t count, int32_t symbol_size) {
    int64_t bytes = (offsets[count] - offsets[0]) * symbol_size;
    tw_edit_extent extent = {bytes && symbols ? symbols + offsets[0] * symbol_size : NULL, bytes};
    return extent;
}

TW_SHARED int64_t tw_edit_target_count(const tw_edit_job *job) {
    return job->target_step ? job->count : 1;
}

TW_SHARED tw_edit_extent tw_edit_queries(const tw_edit_job *job) {
    return tw_edit_extent_of(job->queries, job->query_offsets, job->count, job->symbol_size);
}

TW_SHARED tw_edit_extent tw_edit_targets(const tw_edit_job *job) {
    return tw_edit_extent_of(job->targets, job->target_offsets, tw_edit_target_count(job),
                             job->symbol_size);
}

typedef struct tw_edit_pair {
    const uint8_t *pattern, *text;
    int32_t m, n;
    int32_t limit; /* never above what the lengths allow the distance to be */
    /* If the lengths alone decide the pair, m and n are 0 and this is the distance, or a value over
     * the limit. Otherwise it is 0. */
    int32_t settled;
} tw_edit_pair;

/* The least distance that the lengths allow. Global pairs have m <= n. */
TW_SHARED int32_t tw_edit_floor(tw_edit_mode mode, int32_t m, int32_t n) {
    return mode == TW_EDIT_GLOBAL ? n - m : TW_MAX(m - n, 0);
}

TW_SHARED tw_edit_pair tw_edit_pair_at(const tw_edit_job *job, int64_t index) {
    const int64_t *query = job->query_offsets + index;
    const int64_t *target = job->target_offsets + index * job->target_step;
    tw_edit_pair pair = {
        NULL,       NULL, (int32_t)(query[1] - query[0]), (int32_t)(target[1] - target[0]),
        job->limit, 0};
    if (job->backward) {
        pair.limit = (int32_t)job->distances[index];
        pair.n = pair.limit == TW_OVER_LIMIT ? 0 : (int32_t)job->ends[index];
    }
    bool swap = job->mode == TW_EDIT_GLOBAL && pair.m > pair.n;
    int32_t m = swap ? pair.n : pair.m;
    int32_t n = swap ? pair.m : pair.n;
    pair.limit = TW_MIN(pair.limit, job->mode == TW_EDIT_GLOBAL ? n : m);
    int32_t least = tw_edit_floor(job->mode, m, n);
    if (m == 0 || n == 0 || least > pair.limit) {
        pair.m = pair.n = 0;
        pair.settled = least;
        return pair;
    }
    const uint8_t *query_symbols = job->queries + query[0] * job->symbol_size;
    const uint8_t *target_symbols = job->targets + target[0] * job->symbol_size;
    pair.pattern = swap ? target_symbols : query_symbols;
    pair.text = swap ? query_symbols : target_symbols;
    pair.m = m;
    pair.n = job->mode == TW_EDIT_PREFIX ? TW_MIN(n, m + pair.limit) : n;
    if (job->backward)
        pair.text += (int64_t)(n - pair.n) * job->symbol_size;
    return pair;
}

/* Writes a pair's results, once. `distance` may be any value over the limit if the true one is, and
 * `end` counts columns. */
TW_SHARED void tw_edit_store(const tw_edit_job *job, int64_t index, const tw_edit_pair *pair,
                             int32_t distance, int64_t end) {
    distance += pair->settled;
    bool over = distance > pair->limit;
    if (job->backward) {
        job->starts[index] = over ? TW_OVER_LIMIT : job->ends[index] - end;
        return;
    }
    job->distances[index] = over ? TW_OVER_LIMIT : distance;
    if (job->starts)
        job->starts[index] = over ? TW_OVER_LIMIT : 0;
    if (!job->ends)
        return;
    if (job->mode == TW_EDIT_GLOBAL) {
        const int64_t *target = job->target_offsets + index * job->target_step;
        end = target[1] - target[0];
    }
    job->ends[index] = over ? TW_OVER_LIMIT : end;
}

#endif
