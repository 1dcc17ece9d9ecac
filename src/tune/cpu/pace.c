/* Cores differ in how much ordinary code they get through in a cycle, by more than any one loop
 * shows. So the probe is the operations themselves, on small jobs and one thread. */
#include "tune/calibration.h"
#include "tune/planner.h"
#include "tune/timing.h"

enum { JOBS_EACH = 10 };

/* Adds the predicted over the measured time, unless the job plans nothing. */
static tw_status time_job(tw_context *context, const tw_operation *operation, int job,
                          double *ratios, int *count) {
    tw_exercise exercise = tw_exercise_of(context, operation, TW_DEVICE_CPU,
                                          0.1 + 0.35 * tw_spread_scale(job), TW_TUNING_SEED + job);
    tw_timing timing = {0};
    tw_status status = operation->exercises->draw(&exercise);
    if (status == TW_OK)
        status = tw_time_plan(&exercise, (tw_plan){0}, 0, &timing);
    tw_drop_exercise(&exercise);
    if (status == TW_OK && timing.seconds > 0)
        ratios[(*count)++] = timing.plan.cost.seconds / timing.seconds;
    return status;
}

/* Only part of a time follows the pace, so it is found in steps. They shrink, so that the later
 * rounds average out a slow spell of the machine. */
static tw_status take_rounds(tw_context *context, const tw_operation *const *operations,
                             tw_progress *progress) {
    const double seconds = 1.5;
    double *pace = &context->planner->tuning.machine.cpu.code_pace;
    const double deadline = tw_now() + seconds;
    for (int round = 0; tw_now() < deadline; round++) {
        double ratios[TW_MAX_OPERATIONS * JOBS_EACH];
        int count = 0;
        for (int job = 0; job < JOBS_EACH && tw_now() < deadline + seconds / 2; job++) {
            for (int i = 0; operations[i]; i++)
                TW_TRY(time_job(context, operations[i], job, ratios, &count));
            if (!tw_progress_report(progress, 0))
                return TW_FAIL(context, TW_CANCELLED, "cancelled");
        }
        if (count)
            *pace *= pow(tw_median(ratios, count), 2.5 / (round + 2));
        *pace = TW_CLAMP(*pace, 0.05, 4);
    }
    return TW_OK;
}

tw_status tw_measure_code_pace(tw_context *context, const tw_operation *const *operations,
                               tw_progress *progress) {
    const int threads = context->threads;
    context->threads = 1;
    const tw_status status = take_rounds(context, operations, progress);
    context->threads = threads;
    return status;
}
