/* Thorough tuning: the model names the few candidates that could win, and the clock judges them. */
#include <stdlib.h>

#include "tune/learning.h"
#include "tune/planner.h"
#include "tune/timing.h"

enum { SHORTLIST = 8, ROUNDS = 3, MOST_JOBS = 1024 };

/* Those of the first step of the operation, in a call that the planner was left to. */
static int shortlist(const tw_exercise *exercise, tw_plan plans[SHORTLIST]) {
    const double hopeless = 2; /* times the best */
    const tw_planner *planner = exercise->context->planner;
    const tw_record *record = planner->records;
    while (record < planner->records + planner->record_count &&
           record->operation != exercise->operation)
        record++;
    const int listed =
        record < planner->records + planner->record_count ? record->candidate_count : 0;
    int count = 0;
    for (; count < TW_MIN(listed, SHORTLIST); count++) {
        const tw_plan *candidates = &planner->candidates[record->first_candidate];
        if (candidates[count].cost.seconds > hopeless * candidates->cost.seconds)
            break;
        plans[count] = (tw_plan){.variant = candidates[count].variant, candidates[count].setting};
    }
    return count;
}

/* Adds as many observations as there is time for before the deadline. */
static tw_status observe(const tw_exercise *exercise, int job, double deadline,
                         tw_observation *observations, int *count) {
    tw_planner *planner = exercise->context->planner;
    tw_plan plans[SHORTLIST];
    tw_timing timings[SHORTLIST];
    const double began = tw_now();
    planner->explains = true;
    const tw_status status = tw_time_plan(exercise, (tw_plan){0}, 0, timings);
    planner->explains = false;
    TW_TRY(status);
    const double turns_left = (deadline - tw_now()) / (tw_now() - began);
    const int wanted = shortlist(exercise, plans);
    const int listed = (int)TW_CLAMP(turns_left / (2 * ROUNDS), 0, wanted);
    TW_TRY(tw_time_plans(exercise, plans, listed, ROUNDS, timings));
    for (int i = 0; i < listed; i++) {
        tw_observation seen = {timings[i].plan, job, timings[i].seconds / timings[i].steps};
        seen.plan.cost.seconds /= timings[i].steps;
        if (seen.plan.variant && seen.seconds > 0)
            observations[(*count)++] = seen;
    }
    return TW_OK;
}

static tw_status observe_jobs(tw_context *context, const tw_operation *operation, tw_device device,
                              double seconds, tw_progress *progress, tw_observation *observations,
                              int *count) {
    const double start = tw_now();
    /* Jobs grow only while one takes a small share of the time. */
    double largest = 0.3;
    for (int job = 0; job < MOST_JOBS && tw_now() < start + seconds; job++) {
        const double began = tw_now();
        const double scale = largest * tw_spread_scale(job);
        tw_exercise exercise =
            tw_exercise_of(context, operation, device, scale, TW_TUNING_SEED + job);
        tw_status status = operation->exercises->draw(&exercise);
        if (status == TW_OK)
            status = observe(&exercise, job, start + seconds, observations, count);
        tw_drop_exercise(&exercise);
        if (status != TW_ERROR_UNSUPPORTED && status != TW_ERROR_MEMORY)
            TW_TRY(status);
        if (status == TW_ERROR_MEMORY || tw_now() - began > seconds / 16)
            largest = TW_MAX(scale, 0.9 * largest);
        else if (scale > 0.6 * largest)
            largest = TW_MIN(largest + 0.05, 1);
        if (!tw_progress_report(progress, TW_MIN((tw_now() - start) / seconds, 1)))
            return TW_FAIL(context, TW_CANCELLED, "cancelled");
    }
    return TW_OK;
}

tw_status tw_time_shortlists(tw_context *context, const tw_operation *operation, tw_device device,
                             double seconds, tw_progress *progress) {
    tw_planner *planner = context->planner;
    const bool explains = planner->explains;
    TW_TRY(tw_set_explain(context, true));
    tw_observation *observations = malloc((size_t)MOST_JOBS * SHORTLIST * sizeof *observations);
    int count = 0;
    tw_status status = observations ? observe_jobs(context, operation, device, seconds, progress,
                                                   observations, &count)
                                    : TW_OUT_OF_MEMORY(context);
    tw_corrections *corrections = &planner->tuning.profiles[device == TW_DEVICE_CUDA].corrections;
    if (status == TW_OK && !tw_learn_corrections(corrections, operation, observations, count))
        status = TW_OUT_OF_MEMORY(context);
    free(observations);
    planner->explains = explains;
    return status;
}
