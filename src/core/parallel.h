/* A loop over independent items, shared out among threads, with progress and cancellation. */
#ifndef TW_CORE_PARALLEL_H
#define TW_CORE_PARALLEL_H

#include "core/context.h"

typedef void tw_loop_body(const void *shared, void *scratch, int64_t first, int64_t end);

typedef struct tw_loop {
    int64_t items;
    int64_t grain; /* the most items that a thread takes at a time */
    int threads;
    size_t scratch_bytes; /* for each thread: aligned, and zero before its first item */
    tw_loop_body *body;
    const void *shared;
} tw_loop;

/* The size of the OpenMP team for work on so many threads. A smaller team than the last would make
 * OpenMP end the other threads, and the next larger one start them anew. */
static inline int tw_team_size(tw_context *context, int threads) {
    return threads > 1 ? context->team = TW_MAX(context->team, threads) : 1;
}

/* Hands out the items in order, the first ones singly: put the slowest first. A cancelled loop
 * stops early and still returns TW_OK: the planner reports the cancellation when the step ends. */
tw_status tw_parallel_for(tw_context *context, const tw_loop *loop);

#endif
