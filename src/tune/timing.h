/* Timing plans on exercises, and learning the model's errors from that. */
#ifndef TW_TUNE_TIMING_H
#define TW_TUNE_TIMING_H

#include "tune/exercise.h"

#define TW_TUNING_SEED (UINT64_C(1) << 31) /* the first; the benchmark's seeds lie below */

/* Of the steps that the exercise's operation plans, without the copies and the preparation. */
typedef struct tw_timing {
    tw_plan plan; /* with the sum of their predictions; it has no variant if theirs differ */
    int steps;
    double seconds;
    double planning_seconds; /* of the whole call */
} tw_timing;

/* The median of as many calls as make a short turn, or one call if it is long. A plan without a
 * variant leaves the planner free. Returns TW_ERROR_UNSUPPORTED if the variant cannot do the job,
 * and TW_ERROR_LIMIT if it is predicted to take over `most_seconds`, unless those are 0. */
tw_status tw_time_plan(const tw_exercise *exercise, tw_plan plan, double most_seconds,
                       tw_timing *timing);

/* Times the plans in turns, so that a slow spell of the machine hits them alike. */
tw_status tw_time_plans(const tw_exercise *exercise, const tw_plan *plans, int count, int rounds,
                        tw_timing *timings);

/* Moves the context's code pace to where the CPU's small jobs take their predicted times. The list
 * of operations ends with NULL. */
tw_status tw_measure_code_pace(tw_context *context, const tw_operation *const *operations,
                               tw_progress *progress);

/* Times the model's shortlist on exercises of all sizes for about so many seconds, and gives the
 * device's profile the corrections that follow. It must have none for the operation. */
tw_status tw_time_shortlists(tw_context *context, const tw_operation *operation, tw_device device,
                             double seconds, tw_progress *progress);

#endif
