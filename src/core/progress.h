/* Progress and cancellation. A call gives each of its steps a span of the way from 0 to 1, and the
 * step reports how far through its own work it is. */
#ifndef TW_CORE_PROGRESS_H
#define TW_CORE_PROGRESS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "truewarp.h"

typedef struct tw_progress {
    tw_progress_callback callback;
    void *user;
    pthread_t caller;
    double span_start, span_width;
    double reported, next_report_time;
    atomic_bool cancelled;
} tw_progress;

/* Starts a call, on the thread that made it. */
void tw_progress_start(tw_progress *progress);

/* The next step starts at `fraction` of the whole call. */
void tw_progress_seek(tw_progress *progress, double fraction);

/* The next step covers `width` of the whole call. */
void tw_progress_next_span(tw_progress *progress, double width);

/* Takes back the current span and returns its width, for a step to share out among its pieces. */
double tw_progress_reclaim_span(tw_progress *progress);

/* Any thread may report, at the price of reading the clock. Returns false once the call is
 * cancelled. */
bool tw_progress_report(tw_progress *progress, double fraction_of_span);

static inline bool tw_progress_cancelled(tw_progress *progress) {
    return atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

#endif
