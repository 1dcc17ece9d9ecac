#include "core/parallel.h"

#include <omp.h>
#include <stdlib.h>
#include <time.h>

static bool work(tw_context *context, const tw_loop *loop, _Atomic int64_t *next) {
    void *scratch = NULL;
    if (loop->scratch_bytes && !(scratch = tw_aligned_zeros(loop->scratch_bytes)))
        return false;
    for (int64_t first = 0;;) {
        int64_t share = TW_MIN(loop->grain, 1 + first / (8 * loop->threads));
        first = atomic_fetch_add_explicit(next, share, memory_order_relaxed);
        if (first >= loop->items ||
            !tw_progress_report(&context->progress, (double)first / (double)loop->items))
            break;
        loop->body(loop->shared, scratch, first, TW_MIN(first + share, loop->items));
    }
    free(scratch);
    return true;
}

/* Only the calling thread may report, so it stays on watch after its own work. */
static void keep_watch(tw_progress *progress, const atomic_int *finished, int threads) {
    const struct timespec nap = {0, 100000};
    double nap_from = tw_now() + 0.01; /* a nap would show in the time of short work */
    for (int spins = 0;
         progress->callback && *finished < threads && tw_progress_report(progress, 0);
         spins += spins < INT32_MAX) {
        if (tw_now() < nap_from)
            tw_relax(spins);
        else
            nanosleep(&nap, NULL);
    }
}

tw_status tw_parallel_for(tw_context *context, const tw_loop *loop) {
    _Atomic int64_t next = 0;
    bool allocated = true;
    if (loop->threads == 1) { /* even a team of one costs a microsecond */
        allocated = work(context, loop, &next);
    } else {
        atomic_int finished = 0;
#pragma omp parallel num_threads(tw_team_size(context, loop->threads)) reduction(&& : allocated)
        {
            allocated = omp_get_thread_num() >= loop->threads || work(context, loop, &next);
            finished++;
            if (omp_get_thread_num() == 0)
                keep_watch(&context->progress, &finished, omp_get_num_threads());
        }
    }
    return allocated ? TW_OK : TW_OUT_OF_MEMORY(context);
}
