/* A batch as kernels see it, on either device, and one pair of it as a matrix.
 *
 * The pattern runs down the matrix's m rows and the text along its n columns. */
#ifndef TW_EDIT_JOB_H
#define TW_EDIT_JOB_H

#include "core/common.h"
#include "truewarp.h"

/* Which distance is meant. */
typedef struct tw_edit_rule {
    tw_edit_mode mode;
    bool swaps, iupac;
} tw_edit_rule;

/* A pair that another operation has cut from its strings. */
typedef struct tw_edit_span {
    int64_t query, target; /* the places of their first symbols */
    int32_t m, n, limit;
    /* The rest is for jobs with margins. `goal` is the diagonal on which paths are to end: n - m,
     * unless the span is only the top left of a global matrix, and has rows and columns. */
    int32_t goal;
    int32_t first_column, columns; /* of the last row: those that have a margin */
    int64_t first_margin;
} tw_edit_span;

typedef struct tw_edit_job {
    const uint8_t *queries, *targets;
    const int64_t *query_offsets, *target_offsets;
    int64_t count;
    int64_t target_step; /* 0 if all queries share one target, else 1 */
    int64_t *distances, *starts, *ends;
    int32_t limit;
    int32_t symbol_size;
    tw_edit_mode mode;
    bool swaps, iupac;
    /* Both strings are read backward, and limits are known to be tight. Without spans this is the
     * pass that finds where infix matches start: a prefix search from the ends already found, with
     * each pair's distance as its limit. */
    bool backward;

    float share; /* of the call's progress */

    const tw_edit_span *spans;         /* if not NULL, they replace the offsets and the limit */
    int64_t query_bytes, target_bytes; /* that spans may lie in */
    /* If not NULL, the only output, and zero at first. A cell of a span's last row gets its limit
     * plus 1, less its score, where that is positive. In global mode the score is exact on the
     * paths that reach the goal within the limit, and elsewhere may be too high. */
    int32_t *margins;
} tw_edit_job;

TW_SHARED uint32_t tw_symbol_at(const void *symbols, int32_t symbol_size, int64_t place) {
    return symbol_size == 1 ? ((const uint8_t *)symbols)[place]
                            : ((const uint32_t *)symbols)[place];
}

/* Whether a band below the limit is not worth trying. */
TW_SHARED bool tw_edit_takes_one_pass(const tw_edit_job *job) {
    return job->backward || job->margins;
}

/* Whether a pair can be worked from both its ends. */
TW_SHARED bool tw_edit_has_two_ends(const tw_edit_job *job) {
    return job->mode == TW_EDIT_GLOBAL && !job->swaps && !job->margins;
}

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
    const tw_edit_extent all = {job->queries, job->query_bytes};
    return job->spans
               ? all
               : tw_edit_extent_of(job->queries, job->query_offsets, job->count, job->symbol_size);
}

TW_SHARED tw_edit_extent tw_edit_targets(const tw_edit_job *job) {
    const tw_edit_extent all = {job->targets, job->target_bytes};
    return job->spans ? all
                      : tw_edit_extent_of(job->targets, job->target_offsets,
                                          tw_edit_target_count(job), job->symbol_size);
}

typedef struct tw_edit_pair {
    const uint8_t *pattern, *text;
    int32_t m, n;
    int32_t limit; /* never above what the lengths allow the distance to be */
    /* If the lengths alone decide the pair, m and n are 0 and this is the distance, or a value over
     * the limit. Otherwise it is 0. */
    int32_t settled;
    int32_t goal; /* the diagonal that ends the matrix */
} tw_edit_pair;

/* The least distance that the lengths allow. */
TW_SHARED int32_t tw_edit_floor(tw_edit_mode mode, int32_t m, int32_t n) {
    return TW_MAX(m - n, mode == TW_EDIT_GLOBAL ? n - m : 0);
}

TW_SHARED tw_edit_span tw_edit_span_at(const tw_edit_job *job, int64_t index) {
    if (job->spans)
        return job->spans[index];
    const int64_t *query = job->query_offsets + index;
    const int64_t *target = job->target_offsets + index * job->target_step;
    tw_edit_span span = {query[0],
                         target[0],
                         (int32_t)(query[1] - query[0]),
                         (int32_t)(target[1] - target[0]),
                         job->limit,
                         0,
                         0,
                         0,
                         0};
    if (job->backward) {
        span.limit = (int32_t)job->distances[index];
        span.n = span.limit == TW_OVER_LIMIT ? 0 : (int32_t)job->ends[index];
    }
    return span;
}

/* A whole global pair is turned so that m <= n. */
TW_SHARED tw_edit_pair tw_edit_pair_at(const tw_edit_job *job, int64_t index) {
    const tw_edit_span span = tw_edit_span_at(job, index);
    const bool part = job->mode == TW_EDIT_GLOBAL && job->margins;
    const bool turn = job->mode == TW_EDIT_GLOBAL && !part && span.m > span.n;
    const int32_t m = turn ? span.n : span.m;
    const int32_t n = turn ? span.m : span.n;
    tw_edit_pair pair = {NULL, NULL, 0, 0, span.limit, 0, 0};
    if (!part) {
        pair.limit = TW_MIN(pair.limit, job->mode == TW_EDIT_GLOBAL ? n : m);
        const int32_t least = tw_edit_floor(job->mode, m, n);
        if (m == 0 || n == 0 || least > pair.limit) {
            pair.settled = least;
            return pair;
        }
    }
    const uint8_t *query_symbols = job->queries + span.query * job->symbol_size;
    const uint8_t *target_symbols = job->targets + span.target * job->symbol_size;
    pair.pattern = turn ? target_symbols : query_symbols;
    pair.text = turn ? query_symbols : target_symbols;
    pair.m = m;
    pair.n = job->mode == TW_EDIT_PREFIX ? TW_MIN(n, m + pair.limit) : n;
    pair.goal = part ? span.goal : pair.n - m;
    if (job->backward)
        pair.text += (int64_t)(n - pair.n) * job->symbol_size;
    return pair;
}

/* For a job with margins: notes the score of a cell of the last row. */
TW_SHARED void tw_edit_note_score(const tw_edit_job *job, const tw_edit_span *span, int32_t column,
                                  int32_t score) {
    const int32_t place = column - span->first_column;
    if (score <= span->limit && place >= 0 && place < span->columns)
        job->margins[span->first_margin + place] = span->limit + 1 - score;
}

/* Writes a pair's results, once. `distance` may be any value over the limit if the true one is, and
 * `end` counts columns. */
TW_SHARED void tw_edit_store(const tw_edit_job *job, int64_t index, const tw_edit_pair *pair,
                             int32_t distance, int64_t end) {
    if (job->margins) { /* a settled infix pair has no better match than the empty one */
        const tw_edit_span span = job->spans[index];
        for (int32_t column = 0; pair->m == 0 && column <= span.n; column++)
            tw_edit_note_score(job, &span, column, span.m);
        return;
    }
    distance += pair->settled;
    bool over = distance > pair->limit;
    if (job->backward && !job->spans) {
        job->starts[index] = over ? TW_OVER_LIMIT : job->ends[index] - end;
        return;
    }
    job->distances[index] = over ? TW_OVER_LIMIT : distance;
    if (job->starts)
        job->starts[index] = over ? TW_OVER_LIMIT : 0;
    if (!job->ends)
        return;
    if (job->mode == TW_EDIT_GLOBAL)
        end = tw_edit_span_at(job, index).n;
    job->ends[index] = over ? TW_OVER_LIMIT : end;
}

#endif
