#include "core/progress.h"

#include "core/common.h"
#include "core/cpu.h"

static const double report_interval = 0.05;

void tw_progress_start(tw_progress *progress) {
    progress->span_start = progress->span_width = progress->reported = 0;
    atomic_store_explicit(&progress->cancelled, false, memory_order_relaxed);
    if (progress->callback) {
        progress->caller = pthread_self();
        progress->next_report_time = tw_now() + report_interval;
    }
}

void tw_progress_seek(tw_progress *progress, double fraction) {
    progress->span_start = fraction;
    progress->span_width = 0;
}

void tw_progress_next_span(tw_progress *progress, double width) {
    progress->span_start += progress->span_width;
    progress->span_width = width;
}

double tw_progress_reclaim_span(tw_progress *progress) {
    double width = progress->span_width;
    progress->span_width = 0;
    return width;
}

bool tw_progress_report(tw_progress *progress, double fraction_of_span) {
    if (!progress->callback)
        return true;
    if (tw_progress_cancelled(progress))
        return false;
    if (!pthread_equal(pthread_self(), progress->caller) || tw_now() < progress->next_report_time)
        return true;
    double fraction = progress->span_start + progress->span_width * fraction_of_span;
    progress->reported = TW_CLAMP(fraction, progress->reported, 1);
    bool cancel = progress->callback(progress->user, progress->reported) != 0;
    progress->next_report_time = tw_now() + report_interval;
    atomic_store_explicit(&progress->cancelled, cancel, memory_order_relaxed);
    return !cancel;
}
