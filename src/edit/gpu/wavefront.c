/* The wavefront variant: the host side and cost model of wavefront_kernel.cu.
 *
 * The first pass has a band for a distance of `band` percent of the rows. Its result bounds the
 * distance from above, so where the band was too narrow, a second pass with that bound is the last.
 */
#include <math.h>
#include <stdlib.h>

#include "edit/gpu/shapes.h"
#include "edit/variants.h"

extern const tw_gpu_image tw_image_edit_wavefront_kernel, tw_image_edit_wavefront_ends;

#define SHAPE(words, planes) {words, planes, "wavefront_" #words "_" #planes},
static const tw_edit_shape shapes[] = {TW_EDIT_WAVEFRONT_SHAPES(SHAPE){0}};

/* Pairs that share one long target could otherwise need far more edges than the input has bytes. */
enum { MOST_TASKS = 1 << 16, MOST_EDGE_BYTES = 1 << 30 };

static int32_t strip_height(const tw_edit_shape *shape) {
    return TW_WARP * 32 * shape->words;
}

static int32_t strips_per_end(int32_t m, int ends, const tw_edit_shape *shape) {
    return tw_edit_strip_count(TW_CEIL_DIV(m, ends), strip_height(shape));
}

static double first_limit(const tw_edit_job *job, double m, double floor, double limit,
                          int percent) {
    return job->backward ? limit : fmin(floor + ceil(m * percent / 100), limit);
}

/* How many pairs go into one launch. */
static int64_t tasks_at_once(const tw_edit_problem *problem, const tw_edit_shape *shape, int ends) {
    int64_t by_edges = MOST_EDGE_BYTES / (ends * tw_edit_edges_per_end(problem->max_columns) * 8);
    int64_t by_tickets = TW_MAX_TICKETS / ends / strips_per_end(problem->max_rows, ends, shape);
    return TW_CLAMP(TW_MIN(by_edges, by_tickets), 1, TW_MIN(problem->pairs, MOST_TASKS));
}

typedef struct {
    double seconds;
    bool latency_bound;
} pass_cost;

/* A pass takes as long as its critical path, which runs down the strips and along the columns, or
 * as the rounds of strips that each warp must do, whichever is longer. */
static pass_cost predict_pass(const tw_gpu_model *gpu, const tw_edit_problem *problem,
                              const tw_edit_shape *shape, const tw_setting *setting, double k) {
    const double lag = TW_WARP + 3; /* chunks from one strip to the next */
    int ends = setting->values[TW_EDIT_ENDS];
    double rows = problem->rows / ends;
    double strips = strips_per_end((int32_t)problem->rows, ends, shape);
    double halves = (double)problem->pairs * ends;

    /* The matrix cuts off the corners of a wide band. */
    double width = tw_edit_band_width(problem, k);
    double overhang = (width - tw_edit_band_width(problem, tw_edit_mean_floor(problem))) / 2;
    double columns =
        fmin(width - overhang * overhang / fmax(problem->rows, 1) + strip_height(shape),
             problem->columns);
    double strip_chunks = columns / TW_EDIT_CHUNK + TW_WARP;
    double path_chunks =
        fmin(rows + width - overhang, problem->columns) / TW_EDIT_CHUNK + strips * lag;

    double schedulers = gpu->multiprocessors * gpu->schedulers;
    double warps = fmin(fmin(setting->values[TW_EDIT_WARPS], tw_edit_resident_warps(gpu, shape)),
                        ceil(halves * strips / schedulers));
    double rounds = ceil(halves * strips / (schedulers * warps));
    double last_round = fmod(strips - 1, fmax(schedulers * warps / halves, 1));
    double shared_chunks = rounds * strip_chunks + last_round * lag;
    /* Strips move in step, so the pace is that of a scheduler on which all the warps are at work.
     */
    double cycles = fmax(path_chunks, shared_chunks) * tw_edit_chunk_cycles(gpu, shape, warps) +
                    rounds * tw_edit_load_cycles(gpu, shape, warps);
    return (pass_cost){cycles / gpu->hertz + 5 * gpu->launch_seconds,
                       rounds == 1 || path_chunks > 0.9 * shared_chunks};
}

tw_cost tw_edit_predict_wavefront(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)isa;
    const tw_edit_problem *problem = untyped;
    const tw_gpu_model *gpu = &machine->gpu;
    const tw_edit_shape *shape =
        tw_edit_find_shape(shapes, problem, setting->values[TW_EDIT_WORDS]);
    if (!shape || (setting->values[TW_EDIT_ENDS] == 2 && problem->job->mode != TW_EDIT_GLOBAL))
        return (tw_cost){INFINITY, "", 0};
    double k = first_limit(problem->job, problem->rows, tw_edit_mean_floor(problem), problem->limit,
                           setting->values[TW_EDIT_BAND]);
    pass_cost first = predict_pass(gpu, problem, shape, setting, k);
    double seconds = 2 * gpu->launch_seconds + first.seconds;
    for (int scenario = 0; scenario < TW_EDIT_SCENARIOS; scenario++) {
        double distance = tw_edit_scenario_distance(problem, scenario);
        if (distance > k)
            seconds +=
                predict_pass(gpu, problem, shape, setting, distance).seconds / TW_EDIT_SCENARIOS;
    }
    return (tw_cost){seconds, first.latency_bound ? "latency" : "issue rate", 0};
}

/* Runs one pass over the tasks, and brings them back with their distances. */
static tw_status run_pass(tw_context *context, const tw_edit_shape *shape, int warps,
                          tw_edit_wavefront_arguments *arguments, tw_edit_task *tasks) {
    int ends = (int)arguments->ends;
    int64_t edges = 0;
    int32_t strips = 0;
    for (uint32_t t = 0; t < arguments->task_count; t++) {
        tasks[t].first_edge = edges;
        edges += ends * tw_edit_edges_per_end(tasks[t].pair.n);
        strips = TW_MAX(strips, strips_per_end(tasks[t].pair.m, ends, shape));
    }
    arguments->tickets = (uint32_t)strips * arguments->task_count * arguments->ends;
    size_t task_bytes = arguments->task_count * sizeof *tasks;
    size_t edge_bytes = (size_t)edges * sizeof *arguments->edges;
    tw_gpu_kernel wavefront = {&tw_image_edit_wavefront_kernel, shape->kernel, TW_EDIT_BLOCK};
    tw_gpu_kernel read_results = {&tw_image_edit_wavefront_ends, "read_results",
                                  TW_EDIT_HELPER_BLOCK};

    int mark = tw_gpu_scratch_mark(context);
    TW_TRY(tw_gpu_copy_in(context, arguments->tasks, tasks, task_bytes));
    TW_TRY(tw_gpu_scratch(context, edge_bytes, &arguments->edges));
    TW_TRY(tw_gpu_zero(context, arguments->edges, edge_bytes));
    TW_TRY(tw_gpu_run_queue(context, &wavefront, warps, arguments->tickets, arguments,
                            &arguments->queue));
    TW_TRY(tw_gpu_launch(context, &read_results, arguments->task_count, arguments));
    tw_gpu_scratch_release(context, mark);
    return tw_gpu_copy_out(context, tasks, arguments->tasks, task_bytes);
}

/* Decides the pairs from arguments->first_slot on, as many as arguments->task_count. */
static tw_status run_tasks(tw_context *context, const tw_edit_shape *shape,
                           const tw_setting *setting, tw_edit_wavefront_arguments *arguments,
                           tw_edit_task *tasks) {
    const tw_edit_job *job = &arguments->job;
    tw_gpu_kernel list_tasks = {&tw_image_edit_wavefront_ends, "list_tasks", TW_EDIT_HELPER_BLOCK};
    TW_TRY(tw_gpu_launch(context, &list_tasks,
                         TW_CEIL_DIV(arguments->task_count, TW_EDIT_HELPER_BLOCK), arguments));
    TW_TRY(
        tw_gpu_copy_out(context, tasks, arguments->tasks, arguments->task_count * sizeof *tasks));
    for (uint32_t t = 0; t < arguments->task_count; t++) {
        const tw_edit_pair *pair = &tasks[t].pair;
        tasks[t].k = (int32_t)first_limit(job, pair->m, tw_edit_floor(job->mode, pair->m, pair->n),
                                          pair->limit, setting->values[TW_EDIT_BAND]);
    }
    while (arguments->task_count && !tw_progress_cancelled(&context->progress)) {
        TW_TRY(run_pass(context, shape, setting->values[TW_EDIT_WARPS], arguments, tasks));
        uint32_t undecided = 0;
        for (uint32_t t = 0; t < arguments->task_count; t++) {
            if (!tw_edit_task_decided(&tasks[t])) {
                tasks[t].k = TW_MIN(tasks[t].distance, tasks[t].pair.limit);
                tasks[undecided++] = tasks[t];
            }
        }
        arguments->task_count = undecided;
    }
    return TW_OK;
}

tw_status tw_edit_run_wavefront(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    const tw_setting *setting = &plan->setting;
    const tw_edit_shape *shape =
        tw_edit_find_shape(shapes, problem, setting->values[TW_EDIT_WORDS]);
    tw_edit_wavefront_arguments arguments = {.job = *problem->job,
                                             .lifts = tw_edit_lifts_for(problem->alphabet),
                                             .order = problem->order,
                                             .ends = (uint32_t)setting->values[TW_EDIT_ENDS]};
    int64_t at_once = tasks_at_once(problem, shape, setting->values[TW_EDIT_ENDS]);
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
        tw_progress_next_span(progress, span * arguments.task_count / (double)problem->pairs);
        status = run_tasks(context, shape, setting, &arguments, tasks);
        tw_progress_report(progress, 1);
    }
    free(tasks);
    tw_gpu_scratch_release(context, mark);
    return status;
}
