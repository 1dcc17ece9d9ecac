/* The thread and warp variants: the host side and cost model of group_kernel.cu. */
#include <math.h>

#include "edit/gpu/shapes.h"
#include "edit/variants.h"

extern const tw_gpu_image tw_image_edit_group_kernel;

#define USAGE(words, planes) TW_DECLARE_USAGE(TW_EDIT_USAGE(group, group, words, planes))
#define SWAP_USAGE(words, planes) TW_DECLARE_USAGE(TW_EDIT_USAGE(group, group_swaps, words, planes))
TW_EDIT_GROUP_SHAPES(USAGE)
TW_EDIT_SWAP_SHAPES(SWAP_USAGE)

#define SHAPE(words, planes) TW_EDIT_SHAPE(group, group, words, planes, false)
#define SWAP_SHAPE(words, planes) TW_EDIT_SHAPE(group, group_swaps, words, planes, true)
static const tw_edit_shape shapes[] = {TW_EDIT_GROUP_SHAPES(SHAPE)
                                           TW_EDIT_SWAP_SHAPES(SWAP_SHAPE){0}};

static int lanes_per_pair(const tw_edit_problem *problem, const tw_edit_shape *shape) {
    return tw_edit_strip_count(problem->max_rows, 32 * shape->words);
}

/* The smallest shape that holds a whole pattern, or NULL. */
static const tw_edit_shape *thread_shape(const tw_edit_problem *problem) {
    const int most_words = 16;
    const tw_edit_shape *shape = NULL;
    for (int words = tw_edit_strip_count(problem->max_rows, 32); !shape && words <= most_words;
         words++)
        shape = tw_edit_find_shape(shapes, problem, words);
    return shape;
}

static tw_cost predict(const tw_gpu_model *gpu, const tw_edit_problem *problem,
                       const tw_edit_shape *shape) {
    if (!shape || lanes_per_pair(problem, shape) > TW_WARP)
        return (tw_cost){INFINITY, "", 0};
    int lanes = lanes_per_pair(problem, shape);
    int groups = TW_WARP / lanes;
    double tickets = ceil((double)problem->pairs / groups);
    double per_scheduler = ceil(tickets / (gpu->multiprocessors * gpu->schedulers));
    const int resident = tw_resident_warps(gpu, shape->usage);
    double warps = TW_MIN(per_scheduler, resident);

    double mean_chunks = problem->columns / TW_EDIT_CHUNK + lanes - 1 + TW_FIT(0.361);
    double all = TW_FIT(1.12) * per_scheduler / warps *
                 (tw_edit_load_cycles(gpu, shape, warps) +
                  mean_chunks * tw_edit_chunk_cycles(gpu, shape, warps));
    double longest = tw_edit_load_cycles(gpu, shape, 1) +
                     (ceil((double)problem->max_columns / TW_EDIT_CHUNK) + lanes - 1) *
                         tw_edit_chunk_cycles(gpu, shape, 1);
    /* Tickets are drawn from one counter, and the warps end up to one of them apart. */
    double drawing = TW_FIT(5.0) * tickets;
    double tail = per_scheduler > resident ? TW_FIT(0.255) * longest : 0;
    double seconds = tw_overlapped(TW_MAX(all, longest) + tail, drawing) / gpu->hertz;
    double launching = TW_FIT(1.86) * gpu->launch_seconds;
    const char *bound = all > 1.5 * longest ? "issue rate" : "latency";
    return (tw_cost){launching + seconds, seconds < launching ? "launch" : bound, 0};
}

static tw_status run(tw_context *context, const tw_edit_problem *problem,
                     const tw_edit_shape *shape) {
    tw_gpu_kernel kernel = {&tw_image_edit_group_kernel, shape->kernel, TW_EDIT_BLOCK, 0};
    tw_edit_group_arguments arguments = {.job = *problem->job,
                                         .lifts = tw_edit_lifts_for(problem->alphabet),
                                         .order = problem->order,
                                         .lanes = lanes_per_pair(problem, shape)};
    int64_t groups = TW_WARP / arguments.lanes;
    while (arguments.end_slot < problem->pairs && !tw_progress_cancelled(&context->progress)) {
        arguments.first_slot = arguments.end_slot;
        arguments.end_slot = TW_MIN(problem->pairs, arguments.first_slot + groups * TW_MAX_TICKETS);
        arguments.tickets =
            (uint32_t)TW_CEIL_DIV(arguments.end_slot - arguments.first_slot, groups);
        TW_TRY(
            tw_gpu_run_queue(context, &kernel, 0, arguments.tickets, &arguments, &arguments.queue));
    }
    return TW_OK;
}

tw_cost tw_edit_predict_thread(const tw_machine *machine, tw_isa isa, const void *problem,
                               const tw_setting *setting) {
    (void)isa, (void)setting;
    return predict(&machine->gpu, problem, thread_shape(problem));
}

tw_status tw_edit_run_thread(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    return run(context, problem, thread_shape(problem));
}

tw_cost tw_edit_predict_warp(const tw_machine *machine, tw_isa isa, const void *problem,
                             const tw_setting *setting) {
    (void)isa;
    return predict(&machine->gpu, problem,
                   tw_edit_find_shape(shapes, problem, setting->values[TW_EDIT_WORDS]));
}

tw_status tw_edit_run_warp(tw_context *context, const void *problem, const tw_plan *plan) {
    return run(context, problem,
               tw_edit_find_shape(shapes, problem, plan->setting.values[TW_EDIT_WORDS]));
}
