#include "edit/cpu/leftovers.h"

#include <stdlib.h>

#include "edit/cpu/shapes.h"

static tw_status run_rest(tw_context *context, const tw_edit_problem *problem, const tw_plan *plan,
                          const bool *decided, tw_runner *finish) {
    tw_edit_problem rest = *problem;
    rest.pairs = 0;
    for (int64_t slot = 0; slot < problem->pairs; slot++)
        rest.pairs += !decided[slot];
    if (!rest.pairs)
        return TW_OK;
    int64_t *order = malloc((size_t)rest.pairs * sizeof *order);
    if (!order)
        return TW_OUT_OF_MEMORY(context);
    for (int64_t slot = 0, kept = 0; slot < problem->pairs; slot++)
        if (!decided[slot])
            order[kept++] = tw_edit_index(problem, slot);
    rest.order = order;
    tw_status status =
        finish(context, &rest, &(tw_plan){plan->variant, {{TW_EDIT_LEFTOVER_WORDS}}, plan->cost});
    free(order);
    return status;
}

tw_status tw_edit_run_with_leftovers(tw_context *context, const tw_edit_problem *problem,
                                     const tw_plan *plan, const tw_loop *loop, bool **decided,
                                     tw_runner *finish) {
    *decided = calloc((size_t)problem->pairs, sizeof **decided);
    if (!*decided)
        return TW_OUT_OF_MEMORY(context);
    double span = tw_progress_reclaim_span(&context->progress);
    tw_progress_next_span(&context->progress, 0.7 * span);
    tw_status status = tw_parallel_for(context, loop);
    tw_progress_next_span(&context->progress, 0.3 * span);
    if (status == TW_OK)
        status = run_rest(context, problem, plan, *decided, finish);
    free(*decided);
    return status;
}

tw_status tw_edit_finish_leftovers(tw_context *context, const void *rest, const tw_plan *plan) {
#define RUNNERS(name, isa)                                                                         \
    [isa] = {[TW_EDIT_BY_LANES] = tw_edit_run_lanes_##name,                                        \
             [TW_EDIT_BY_BANDS] = tw_edit_run_bands_##name,                                        \
             [TW_EDIT_BY_STRIPS] = tw_edit_run_strips_##name,                                      \
             [TW_EDIT_BY_PIPELINE] = tw_edit_run_pipeline_##name},
    static tw_runner *const runners[][TW_EDIT_FINISHERS] = {TW_FOR_EACH_ISA(RUNNERS)};
    const tw_isa isa = plan->variant->isa;
    const tw_machine machine = tw_machine_of(context);
    tw_edit_finisher finisher;
    const tw_cost cost = tw_edit_predict_leftovers(&machine, isa, rest, &finisher);
    tw_plan own = *plan;
    if (finisher == TW_EDIT_BY_PIPELINE) /* the plan may have counted a thread for each pair */
        own.cost = cost;
    return runners[isa][finisher](context, rest, &own);
}
