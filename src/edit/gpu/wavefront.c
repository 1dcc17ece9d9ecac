/* The host side of wavefront_kernel.cu. */
#include "edit/gpu/wavefront.h"

#include <stdlib.h>

extern const tw_gpu_image tw_image_edit_wavefront_kernel, tw_image_edit_wavefront_ends;

#define USAGE(words, planes) TW_DECLARE_USAGE(TW_EDIT_USAGE(wavefront, wavefront, words, planes))
#define SWAP_USAGE(words, planes)                                                                  \
    TW_DECLARE_USAGE(TW_EDIT_USAGE(wavefront, wavefront_swaps, words, planes))
TW_EDIT_WAVEFRONT_SHAPES(USAGE)
TW_EDIT_SWAP_SHAPES(SWAP_USAGE)

#define SHAPE(words, planes) TW_EDIT_SHAPE(wavefront, wavefront, words, planes, false)
#define SWAP_SHAPE(words, planes) TW_EDIT_SHAPE(wavefront, wavefront_swaps, words, planes, true)
const tw_edit_shape tw_edit_wavefront_shapes[] = {TW_EDIT_WAVEFRONT_SHAPES(SHAPE)
                                                      TW_EDIT_SWAP_SHAPES(SWAP_SHAPE){0}};

/* Pairs that share one long target could otherwise need far more edges than the input has bytes. */
enum { MOST_TASKS = 1 << 16, MOST_EDGE_BYTES = 1 << 30 };

/* How many pairs go into one launch. */
static int64_t tasks_at_once(tw_context *context, const tw_edit_problem *problem, int ends) {
    const uint64_t room = tw_gpu_room(context) / 8 * 7;
    int64_t by_edges =
        (int64_t)TW_MIN(room, MOST_EDGE_BYTES) /
        (ends * tw_edit_edges_per_end(problem->max_columns) * 8 + (int64_t)sizeof(tw_edit_task));
    int64_t by_tickets =
        TW_MAX_TICKETS / ends / tw_edit_wavefront_strips(problem->max_rows, ends, 1);
    return TW_CLAMP(TW_MIN(by_edges, by_tickets), 1, TW_MIN(problem->pairs, MOST_TASKS));
}

/* Runs one pass over the tasks, and brings them back with their distances. */
static tw_status run_pass(tw_context *context, const tw_edit_problem *problem,
                          const tw_setting *setting, tw_edit_wavefront_arguments *arguments,
                          tw_edit_task *tasks) {
    const tw_edit_shape *shape =
        tw_edit_find_shape(tw_edit_wavefront_shapes, problem, setting->values[TW_EDIT_WORDS]);
    int ends = (int)arguments->ends;
    int64_t edges = 0;
    int32_t strips = 0;
    for (uint32_t t = 0; t < arguments->task_count; t++) {
        tasks[t].first_edge = edges;
        edges += ends * tw_edit_edges_per_end(tasks[t].pair.n);
        strips = TW_MAX(strips, tw_edit_wavefront_strips(tasks[t].pair.m, ends, shape->words));
    }
    arguments->tickets = (uint32_t)strips * arguments->task_count * arguments->ends;
    size_t task_bytes = arguments->task_count * sizeof *tasks;
    size_t edge_bytes = (size_t)edges * sizeof *arguments->edges;
    tw_gpu_kernel wavefront = {&tw_image_edit_wavefront_kernel, shape->kernel, TW_EDIT_BLOCK, 0};
    tw_gpu_kernel read_results = {&tw_image_edit_wavefront_ends,
                                  arguments->job.margins ? "read_margins" : "read_results",
                                  TW_EDIT_HELPER_BLOCK, 0};

    int mark = tw_gpu_scratch_mark(context);
    TW_TRY(tw_gpu_copy_in(context, arguments->tasks, tasks, task_bytes));
    TW_TRY(tw_gpu_scratch(context, edge_bytes, &arguments->edges));
    TW_TRY(tw_gpu_zero(context, arguments->edges, edge_bytes));
    TW_TRY(tw_gpu_run_queue(context, &wavefront, setting->values[TW_EDIT_WARPS], arguments->tickets,
                            arguments, &arguments->queue));
    TW_TRY(tw_gpu_launch(context, &read_results, arguments->task_count, arguments));
    tw_gpu_scratch_release(context, mark);
    return tw_gpu_copy_out(context, tasks, arguments->tasks, task_bytes);
}

/* Lists the pairs from arguments->first_slot on, as many as arguments->task_count, with their first
 * limits. */
static tw_status list_tasks(tw_context *context, const tw_setting *setting,
                            const tw_edit_wavefront_arguments *arguments, tw_edit_task *tasks) {
    const tw_edit_job *job = &arguments->job;
    tw_gpu_kernel kernel = {&tw_image_edit_wavefront_ends, "list_tasks", TW_EDIT_HELPER_BLOCK, 0};
    TW_TRY(tw_gpu_launch(context, &kernel, TW_CEIL_DIV(arguments->task_count, kernel.threads),
                         arguments));
    TW_TRY(
        tw_gpu_copy_out(context, tasks, arguments->tasks, arguments->task_count * sizeof *tasks));
    for (uint32_t t = 0; t < arguments->task_count; t++) {
        const tw_edit_pair *pair = &tasks[t].pair;
        tasks[t].k = (int32_t)tw_edit_first_limit(
            job, pair->m, tw_edit_floor(job->mode, 0, pair->goal), pair->limit, setting);
    }
    return TW_OK;
}

/* Scales each limit's room above its floor, and returns the mean room. */
static double scale_limits(const tw_edit_wavefront_arguments *arguments, tw_edit_task *tasks,
                           double share) {
    double sum = 0;
    for (uint32_t t = 0; t < arguments->task_count; t++) {
        int32_t least = tw_edit_floor(arguments->job.mode, 0, tasks[t].pair.goal);
        tasks[t].k = least + (int32_t)(share * (tasks[t].k - least));
        sum += tasks[t].k - least;
    }
    return sum / arguments->task_count;
}

/* Gives the undecided tasks the bounds just found as their limits, and returns how many they are.
 */
static uint32_t keep_undecided(tw_edit_task *tasks, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t t = 0; t < count; t++) {
        if (!tw_edit_task_decided(&tasks[t])) {
            tasks[t].k = TW_MIN(tasks[t].distance, tasks[t].pair.limit);
            tasks[kept++] = tasks[t];
        }
    }
    return kept;
}

/* Runs passes until all the tasks are decided. They make up `span` of the call's progress. */
static tw_status run_tasks(tw_context *context, const tw_edit_problem *problem, const tw_plan *plan,
                           tw_edit_wavefront_arguments *arguments, tw_edit_task *tasks,
                           double span) {
    TW_TRY(list_tasks(context, &plan->setting, arguments, tasks));
    const tw_gpu_model gpu = tw_machine_of(context).gpu;
    tw_edit_problem rest = *problem;
    double tried = 0;
    for (bool first = true; arguments->task_count && !tw_progress_cancelled(&context->progress);
         first = false) {
        rest.pairs = arguments->task_count;
        double share =
            tw_edit_share_to_try(&gpu, plan, &rest, scale_limits(arguments, tasks, 1), tried);
        tried = scale_limits(arguments, tasks, share);
        tw_setting setting = plan->setting;
        if (!first || share < 1)
            tw_edit_plan_pass(&gpu, plan->variant, &rest, tw_edit_mean_floor(&rest) + tried,
                              &setting);
        double own_span = span * share * (first ? 0.7 : 1);
        span -= own_span;
        tw_progress_next_span(&context->progress, own_span);
        TW_TRY(run_pass(context, problem, &setting, arguments, tasks));
        arguments->task_count = keep_undecided(tasks, arguments->task_count);
    }
    tw_progress_next_span(&context->progress, span);
    tw_progress_report(&context->progress, 1);
    return TW_OK;
}

tw_status tw_edit_run_wavefront(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    const tw_setting *setting = &plan->setting;
    tw_edit_wavefront_arguments arguments = {.job = *problem->job,
                                             .lifts = tw_edit_lifts_for(problem->alphabet),
                                             .order = problem->order,
                                             .ends = (uint32_t)setting->values[TW_EDIT_ENDS]};
    int64_t at_once = tasks_at_once(context, problem, setting->values[TW_EDIT_ENDS]);
    size_t task_bytes = (size_t)at_once * sizeof(tw_edit_task);
    int mark = tw_gpu_scratch_mark(context);
    TW_TRY(tw_gpu_scratch(context, task_bytes, &arguments.tasks));
    tw_edit_task *tasks = malloc(task_bytes);
    if (!tasks)
        return TW_OUT_OF_MEMORY(context);

    tw_progress *progress = &context->progress;
    double span = tw_progress_reclaim_span(progress);
    tw_status status = TW_OK;
    for (int64_t slot = 0; slot < problem->pairs && !status && !tw_progress_cancelled(progress);
         slot += at_once) {
        arguments.first_slot = slot;
        arguments.task_count = (uint32_t)TW_MIN(at_once, problem->pairs - slot);
        status = run_tasks(context, problem, plan, &arguments, tasks,
                           span * arguments.task_count / (double)problem->pairs);
    }
    free(tasks);
    tw_gpu_scratch_release(context, mark);
    return status;
}
