/* A scan as the variants see it. It is the operation's problem, and kernels take it as it is. */
#ifndef TW_SCAN_JOB_H
#define TW_SCAN_JOB_H

#include "primitive/segments.h"
#include "primitive/types.h"

typedef struct tw_scan_job {
    const void *input;
    void *output;  /* may be the input */
    int64_t count; /* at least 1 */
    tw_segments segments;
    tw_type type;
    tw_scan_op op;
    bool exclusive;
    /* Whether the first segment began before the array. Its total so far is then `before`, a value
     * of the job's arithmetic, which is added from the far left. */
    bool continues;
    uint64_t before;
} tw_scan_job;

/* The arithmetic that a job comes down to, whose values are integers, unsigned ranks or float64. A
 * minimum is the maximum of descending ranks. */
typedef enum tw_scan_kind { TW_SCAN_ADD, TW_SCAN_HIGHEST_RANK, TW_SCAN_ADD_FLOATS } tw_scan_kind;

TW_SHARED tw_scan_kind tw_scan_kind_of(const tw_scan_job *job) {
    if (job->op != TW_SCAN_SUM)
        return TW_SCAN_HIGHEST_RANK;
    return tw_is_float(job->type) ? TW_SCAN_ADD_FLOATS : TW_SCAN_ADD;
}

TW_SHARED tw_order tw_scan_order(const tw_scan_job *job) {
    return tw_order_of(job->type, job->op == TW_SCAN_MIN);
}

/* Where the segment that holds an item starts, or -1 if that is before the array. */
TW_SHARED int64_t tw_scan_head_of(const tw_scan_job *job, int64_t index) {
    const int64_t start =
        tw_segment_start(job->segments, job->count, tw_segment_at(job->segments, index));
    return start == 0 && job->continues ? -1 : start;
}

/* The bits that start each segment of an exclusive scan. */
TW_SHARED uint64_t tw_scan_opening(const tw_scan_job *job) {
    if (job->op == TW_SCAN_SUM)
        return 0;
    if (!tw_is_float(job->type))
        return tw_scan_order(job).flip;
    uint64_t sign = job->op == TW_SCAN_MAX ? tw_scan_order(job).flip : 0;
    return sign | (job->type == TW_FLOAT32 ? TW_INFINITY32 : TW_INFINITY64);
}

#endif
