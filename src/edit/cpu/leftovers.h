/* For a kernel that leaves some pairs to another. */
#ifndef TW_EDIT_CPU_LEFTOVERS_H
#define TW_EDIT_CPU_LEFTOVERS_H

#include "edit/problem.h"
#include "edit/variants.h"

/* Runs `loop`, which sets `*decided`, by slot, for the pairs that it decides. Then `finish` does
 * the others, on the plan's threads. */
tw_status tw_edit_run_with_leftovers(tw_context *context, const tw_edit_problem *problem,
                                     const tw_plan *plan, const tw_loop *loop, bool **decided,
                                     tw_runner *finish);

typedef enum tw_edit_finisher {
    TW_EDIT_BY_LANES,
    TW_EDIT_BY_BANDS,
    TW_EDIT_BY_STRIPS,
    TW_EDIT_BY_PIPELINE,
    TW_EDIT_FINISHERS
} tw_edit_finisher;

/* The cost of finishing what a kernel leaves: by lanes if they can, else by the cheapest. */
tw_cost tw_edit_predict_leftovers(const tw_machine *machine, tw_isa isa,
                                  const tw_edit_problem *problem, tw_edit_finisher *finisher);

/* Runs that finisher. */
tw_runner tw_edit_finish_leftovers;

/* The distance at which the furthest rows have cost a good part of what a finisher would. */
int32_t tw_edit_furthest_reach(const tw_machine *machine, tw_isa isa,
                               const tw_edit_problem *problem);

#endif
