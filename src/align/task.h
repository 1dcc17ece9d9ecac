/* A pair whose distance is known and whose alignment is wanted, on either device.
 *
 * Optimal paths that cross share a cell, so one of them lies on or to the right of all the others
 * in every row. That is the alignment. A trace from the end finds it by going up wherever it can,
 * and else diagonally. Any stretch of it is the alignment of its own corners, so it can be found in
 * pieces. */
#ifndef TW_ALIGN_TASK_H
#define TW_ALIGN_TASK_H

#include "edit/job.h"

typedef struct tw_align_task {
    int64_t query, target; /* the places of their first symbols */
    int32_t m, n, distance;
    int32_t row;        /* the rows of its pair that lie above it */
    int64_t first_edit; /* it has as many as its distance, so a piece knows where its own go */
} tw_align_task;

/* An edit is its kind, plus 4 times the symbols of the query that come before it. */
enum { TW_ALIGN_X, TW_ALIGN_I, TW_ALIGN_D };

TW_SHARED uint32_t tw_align_edit(const tw_align_task *task, int32_t row, int kind) {
    return 4U * (uint32_t)(task->row + row) + (uint32_t)kind;
}

/* Where a path leaves the last row of its top half, and what it has cost by then. */
typedef struct tw_align_cut {
    int32_t column, distance;
} tw_align_cut;

/* Whether an optimal path crosses at the column `place` of the window of a top half. The bottom
 * half ran backward over the same window. */
TW_SHARED bool tw_align_crosses(const tw_edit_span *top, const int32_t *forward,
                                const int32_t *backward, int32_t place) {
    const int64_t first = top->first_margin;
    return forward[first + place] + backward[first + top->columns - 1 - place] == top->limit + 2;
}

TW_SHARED tw_align_cut tw_align_cut_at(const tw_edit_span *top, const int32_t *forward,
                                       int32_t place) {
    const tw_align_cut cut = {top->first_column + place,
                              top->limit + 1 - forward[top->first_margin + place]};
    return cut;
}

/* The arguments of the kernels, and of the CPU's loops. */
typedef struct tw_align_cutting {
    const tw_edit_span *tops;
    const int32_t *forward, *backward;
    tw_align_cut *cuts;
    int64_t count;
} tw_align_cutting;

typedef struct tw_align_tracing {
    tw_edit_job job;
    const tw_align_task *tasks;
    int64_t count;
    int32_t *fronts; /* on the GPU: interleaved, for each thread */
    uint32_t *edits;
} tw_align_tracing;

#endif
