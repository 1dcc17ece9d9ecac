#include "core/parallel.h"

#include <stdlib.h>

static bool work(tw_context *context, const tw_loop *loop, _Atomic int64_t *next) {
    void *scratch = NULL;
    if (loop->scratch_bytes && !(scratch = tw_aligned_zeros(loop->scratch_bytes)))
        return false;
    for (;;) {
        int64_t first = atomic_fetch_add_explicit(next, loop->grain, memory_order_relaxed);
        if (first >= loop->items ||
            !tw_progress_report(&context->progress, (double)first / (double)loop->items))
            break;
        loop->body(loop->shared, scratch, first, TW_MIN(first + loop->grain, loop->items));
    }
    free(scratch);
    return true;
}

tw_status tw_parallel_for(tw_context *context, const tw_loop *loop) {
    _Atomic int64_t next = 0;
    bool allocated = true;
    if (loop->threads == 1) { /* even a team of one costs a microsecond */
        allocated = work(context, loop, &next);
    } else {
#pragma omp parallel num_threads(loop->threads) reduction(&& : allocated)
        allocated = work(context, loop, &next);
    }
    return allocated ? TW_OK : TW_OUT_OF_MEMORY(context);
}
