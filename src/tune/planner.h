/* The planner chooses the device for a call, and the variant and setting for each of its parts, by
 * predicted time. It keeps the steps of the call for tw_get_step. */
#ifndef TW_TUNE_PLANNER_H
#define TW_TUNE_PLANNER_H

#include "tune/choice.h"
#include "tune/profile.h"

enum { TW_MAX_PARTS = 128, TW_MAX_STEPS = 256, TW_CANDIDATE_ROOM = 4096 };

/* A step as it is recorded. Its text is written only if someone asks. */
typedef struct tw_record {
    const char *name; /* for a step that is no variant */
    const tw_operation *operation;
    tw_plan plan;
    tw_device device;
    int64_t sizes[TW_MAX_DIMENSIONS];
    double seconds;
    int first_candidate, candidate_count;
} tw_record;

typedef struct tw_forcings {
    int count;
    const tw_operation *operations[TW_MAX_OPERATIONS];
    tw_plan plans[TW_MAX_OPERATIONS];
    double most_seconds; /* unless 0, a forced plan that is predicted to take longer is refused */
} tw_forcings;

typedef struct tw_planner {
    tw_tuning tuning;
    tw_forcings forced;

    double work_ahead; /* of tw_set_work_ahead */
    double last_busy;  /* when the last step ended */
    bool rested;       /* whether the call came so long after that, that the threads sleep */
    int depth;         /* of steps that are running, one within another */
    double planning_seconds;

    tw_record records[TW_MAX_STEPS];
    int record_count;

    bool explains;
    /* Those of all steps. The two of a choice between the CPU and the GPU have no variant. */
    tw_plan *candidates;
    int candidate_count;

    tw_step step;
    tw_candidate candidate;
    char step_name[120], step_work[120], candidate_name[120];
} tw_planner;

/* The parts of a call, each planned on its own: an array of the operation's problems. */
typedef struct tw_parts {
    const tw_operation *operation;
    int count; /* at most TW_MAX_PARTS */
    const void *problems;
    size_t problem_size;
} tw_parts;

/* Zeros in `plan` stand for what the planner may still choose, its variant included. */
void tw_force(tw_context *context, const tw_operation *operation, tw_plan plan);

/* NULL unless the operation has one. */
const tw_plan *tw_forced_plan(const tw_context *context, const tw_operation *operation);

/* The question of how to do one of the parts. */
tw_question tw_question_of(const tw_context *context, const tw_machine *machine,
                           const tw_parts *parts, int index, tw_device device);

/* Opens a computation: forgets the last one's steps, starts the progress clock, and checks the kind
 * of memory. */
tw_status tw_begin_computation(tw_context *context, tw_memory memory);

/* Chooses TW_DEVICE_CPU or TW_DEVICE_CUDA, and starts the GPU for the latter. `parts` matter only
 * for host memory, as does `gpu_overhead`: the seconds of copies and preparation that the GPU would
 * spend beside them, less any that the CPU would. */
tw_status tw_choose_device(tw_context *context, const tw_parts *parts, tw_memory memory,
                           double gpu_overhead, tw_device *device);

/* Whether the GPU is not started, and the choice of the device could start it. */
bool tw_may_start_gpu(const tw_context *context, const tw_operation *operation);

/* Whether the CPU should redo a call on host memory after the GPU ended it with `status`. If so,
 * the message becomes a warning. */
bool tw_falls_back(tw_context *context, const tw_operation *operation, tw_status status);

/* Plans and runs each part. Together they make up `share` of the call's progress. */
tw_status tw_run_parts(tw_context *context, const tw_parts *parts, tw_device device, double share);

/* Plans and runs a problem as a step of another operation, on that one's device. A variant that the
 * user has forced does not apply. The scratch that it takes on the GPU goes back to the pool. */
tw_status tw_run_inner(tw_context *context, const tw_operation *operation, const void *problem,
                       tw_device device);

/* The cheapest plan of a problem among the first `count` variants, whichever is forced. */
tw_plan tw_best_plan_among(const tw_context *context, const tw_operation *operation, int count,
                           tw_device device, const void *problem);

/* A caller that runs many small steps can forget those since an earlier count, and record one. */
static inline int tw_step_count(const tw_context *context) {
    return context->planner->record_count;
}

static inline void tw_forget_steps(tw_context *context, int count) {
    context->planner->record_count = count;
}

/* Joins the steps that repeat an earlier one's name and setting, adding up their times and their
 * first sizes. */
void tw_join_steps(tw_context *context);

/* Moves the steps of another context here, without their candidates, and joins them. */
void tw_adopt_steps(tw_context *context, tw_context *other);

/* Records a step that is no variant, and began at the time `began`. */
void tw_record_step(tw_context *context, const char *name, tw_device device, int64_t bytes,
                    tw_cost predicted, double began);

/* Whether the steps that are now planned should list their candidates. */
static inline bool tw_explains(const tw_context *context) {
    return context->planner->explains && context->planner->depth == 0;
}

/* Gives the last step its candidates, if there is room for them. */
void tw_record_candidates(tw_context *context, const tw_plan *plans, int count);

#endif
