/* The steps of the last computation, put into words. */
#include <inttypes.h>

#include "core/text.h"
#include "tune/planner.h"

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
