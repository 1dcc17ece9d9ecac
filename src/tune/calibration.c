#include "tune/calibration.h"

#include <stdlib.h>

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double tw_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

tw_status tw_time_probe(tw_context *context, tw_probe *probe, const void *subject,
                        double *seconds) {
    enum { LEAST_TURNS = 3, MOST_TURNS = 15 };
    const double turn_seconds = 4e-3;
    const double enough_seconds = 0.12;
    double turns[MOST_TURNS];
    int done = 0;
    int64_t count = 1;
    TW_TRY(probe(context, subject, count)); /* loads kernels, starts threads */
    for (const double start = tw_now();
         done < LEAST_TURNS || (done < MOST_TURNS && tw_now() < start + enough_seconds);) {
        const double began = tw_now();
        TW_TRY(probe(context, subject, count));
        const double taken = tw_now() - began;
        if (taken < turn_seconds / 2) {
            count *= 3;
            done = 0;
        } else {
            turns[done++] = taken / (double)count;
        }
        tw_progress_report(&context->progress, 0);
        TW_TRY(tw_unless_cancelled(context, TW_OK));
    }
    *seconds = tw_median(turns, done);
    return TW_OK;
}
