#include "tune/timing.h"

#include <stdlib.h>
#include <string.h>

#include "tune/calibration.h"
#include "tune/planner.h"

enum { MOST_CALLS = 15, MOST_ROUNDS = 9 };

static tw_timing read_steps(const tw_exercise *exercise) {
    const tw_planner *planner = exercise->context->planner;
    tw_timing timing = {.planning_seconds = planner->planning_seconds};
    for (const tw_record *record = planner->records;
         record < planner->records + planner->record_count; record++) {
        if (record->operation != exercise->operation)
            continue;
        const double predicted = timing.plan.cost.seconds + record->plan.cost.seconds;
        if (timing.steps++ == 0)
            timing.plan = record->plan;
        else if (!tw_is_same_setting(&timing.plan, &record->plan))
            timing.plan.variant = NULL;
        timing.plan.cost.seconds = predicted;
        timing.seconds += record->seconds;
    }
    return timing;
}

static tw_status take_turn(const tw_exercise *exercise, tw_timing *timing) {
    const double turn_seconds = 0.6e-3;
    double seconds[MOST_CALLS];
    double planning[MOST_CALLS];
    int calls = 0;
    const double end = tw_now() + turn_seconds;
    do {
        TW_TRY(exercise->operation->exercises->run(exercise));
        *timing = read_steps(exercise);
        seconds[calls] = timing->seconds;
        planning[calls++] = timing->planning_seconds;
    } while (calls < MOST_CALLS && tw_now() < end);
    /* The first call finds the caches, and the threads, as another plan left them. */
    const int first = calls > 1;
    timing->seconds = tw_median(seconds + first, calls - first);
    timing->planning_seconds = tw_median(planning + first, calls - first);
    return TW_OK;
}

tw_status tw_time_plan(const tw_exercise *exercise, tw_plan plan, double most_seconds,
                       tw_timing *timing) {
    tw_context *context = exercise->context;
    const tw_forcings forced = context->planner->forced;
    const tw_device device = context->device;
    context->planner->forced = (tw_forcings){.most_seconds = most_seconds};
    tw_force(context, exercise->operation, plan);
    context->device = exercise->device;
    context->is_timed = true;
    const tw_status status = take_turn(exercise, timing);
    context->is_timed = false;
    context->device = device;
    context->planner->forced = forced;
    return status;
}

static tw_status take_rounds(const tw_exercise *exercise, const tw_plan *plans, int count,
                             int rounds, tw_timing *timings, double (*seconds)[MOST_ROUNDS]) {
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++) {
            TW_TRY(tw_time_plan(exercise, plans[i], 0, &timings[i]));
            seconds[i][round] = timings[i].seconds;
        }
    }
    for (int i = 0; i < count; i++)
        timings[i].seconds = tw_median(seconds[i], rounds);
    return TW_OK;
}

tw_status tw_time_plans(const tw_exercise *exercise, const tw_plan *plans, int count, int rounds,
                        tw_timing *timings) {
    double(*seconds)[MOST_ROUNDS] = malloc(((size_t)count + 1) * sizeof *seconds);
    const tw_status status =
        seconds ? take_rounds(exercise, plans, count, TW_MIN(rounds, MOST_ROUNDS), timings, seconds)
                : TW_OUT_OF_MEMORY(exercise->context);
    free(seconds);
    return status;
}
