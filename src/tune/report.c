/* The steps of the last computation, put into words. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "tune/planner.h"

tw_status tw_set_explain(tw_context *context, int explain) {
    TW_TRY(tw_enter(context));
    tw_planner *planner = context->planner;
    if (explain && !planner->candidates &&
        !(planner->candidates = malloc(TW_CANDIDATE_ROOM * sizeof *planner->candidates)))
        return TW_OUT_OF_MEMORY(context);
    planner->explains = explain;
    return TW_OK;
}

const tw_candidate *tw_get_candidate(tw_context *context, int step, int index) {
    if (!context || step < 0 || step >= context->planner->record_count)
        return NULL;
    tw_planner *planner = context->planner;
    const tw_record *record = &planner->records[step];
    if (index < 0 || index >= record->candidate_count)
        return NULL;
    const tw_plan *plans = &planner->candidates[record->first_candidate];
    tw_candidate *candidate = &planner->candidate;
    if (plans->variant) {
        const tw_plan *plan = &plans[index];
        tw_format_setting(plan->variant, &plan->setting, plan->cost.threads,
                          planner->candidate_name, sizeof planner->candidate_name);
        *candidate = (tw_candidate){planner->candidate_name, plan->cost.bound, record->device,
                                    plan->cost.seconds, tw_is_same_setting(plan, &record->plan)};
    } else {
        const bool is_gpu = (plans[1].cost.seconds < plans[0].cost.seconds) != index;
        const tw_device device = is_gpu ? TW_DEVICE_CUDA : TW_DEVICE_CPU;
        *candidate = (tw_candidate){
            is_gpu ? "the GPU, with copies and a share of any start" : "the CPU",
            plans[is_gpu].cost.bound, device, plans[is_gpu].cost.seconds, device == record->device};
    }
    return candidate;
}

const tw_step *tw_get_step(tw_context *context, int index) {
    if (!context || index < 0 || index >= context->planner->record_count)
        return NULL;
    tw_planner *planner = context->planner;
    const tw_record *record = &planner->records[index];
    const tw_plan *plan = &record->plan;
    char *work = planner->step_work;
    work[0] = '\0';
    if (plan->variant) {
        tw_format_setting(plan->variant, &plan->setting, plan->cost.threads, planner->step_name,
                          sizeof planner->step_name);
        for (int d = 0; d < TW_MAX_DIMENSIONS && record->operation->dimensions[d]; d++)
            tw_append(work, sizeof planner->step_work, "%s%s=%" PRId64, d ? " " : "",
                      record->operation->dimensions[d], record->sizes[d]);
    } else if (record->sizes[0]) {
        tw_append(work, sizeof planner->step_work, "bytes=%" PRId64, record->sizes[0]);
    }
    planner->step = (tw_step){.name = plan->variant ? planner->step_name : record->name,
                              .work = work,
                              .bound = plan->cost.bound,
                              .device = record->device,
                              .predicted_seconds = plan->cost.seconds,
                              .seconds = record->seconds};
    return &planner->step;
}
