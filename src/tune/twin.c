#include "tune/twin.h"

#include <stdlib.h>

#include "cuda/gpu.h"

static int pass_cancellation(void *progress, double fraction) {
    (void)fraction;
    return tw_progress_cancelled(progress);
}

tw_context *tw_ready_twin(tw_context *context, tw_device device) {
    if (!context->twin && !(context->twin = calloc(1, sizeof *context->twin)))
        return NULL;
    tw_context *twin = context->twin;
    tw_planner *planner = twin->planner ? twin->planner : malloc(sizeof *planner);
    if (!planner)
        return NULL;
    *twin = (tw_context){
        .device = context->device,
        .gpu_index = context->gpu_index,
        .gpu_budget = context->gpu_budget,
        .rehearses = context->rehearses,
        .threads = context->threads,
        .isa = context->isa,
        .progress = {context->progress.callback ? pass_cancellation : NULL, &context->progress},
        .gpu = twin->gpu,
        .planner = planner};
    *planner = *context->planner; /* what the tuning points at is only read */
    planner->explains = false;
    planner->record_count = 0;
    return device == TW_DEVICE_CPU || tw_gpu_start_beside(twin, context) == TW_OK ? twin : NULL;
}

void tw_free_twin(tw_context *context) {
    if (!context->twin)
        return;
    tw_gpu_stop(context->twin);
    free(context->twin->planner);
    free(context->twin);
}
