/* The launches of the GPU's compactions, and what they cost. */
#include "compact/gpu/arguments.h"
#include "compact/gpu/rows.h"
#include "cuda/gpu.h"
#include "primitive/gpu/cost.h"
#include "primitive/gpu/tiles.h"
#include "scan/gpu/rows.h"

extern const tw_gpu_image tw_image_compact_kernels;

static int64_t tile_count(const tw_compact_job *job) {
    return TW_MAX(1, tw_tile_count(job->count, tw_type_size(job->type)));
}

static tw_status launch(tw_context *context, const char *narrow, const char *wide,
                        const tw_compact_arguments *arguments) {
    const tw_gpu_kernel kernel = {&tw_image_compact_kernels,
                                  tw_type_size(arguments->job.type) == 8 ? wide : narrow,
                                  TW_TILE_THREADS, 0};
    return tw_gpu_launch(context, &kernel, tile_count(&arguments->job), arguments);
}

static tw_compact_arguments arguments_of(const tw_compact_job *job) {
    tw_compact_arguments arguments = {.job = *job};
    if (job->keep != TW_KEEP_MASK)
        arguments.range = tw_compact_range_of(job);
    return arguments;
}

/* The same test, with no output but the count. */
static tw_compact_job counting(const tw_compact_job *job) {
    tw_compact_job count = *job;
    count.input = job->mask ? NULL : job->input;
    count.values = NULL;
    count.indices = NULL;
    count.partition = false;
    return count;
}

/* A pass that waits for memory `trips` times in a row. Half of the items are taken to be kept. */
static void add_pass(const tw_gpu_model *gpu, tw_compact_job job, double trips, tw_cost *cost) {
    const int size = tw_type_size(job.type);
    const int read = (job.input ? size : 0) + (job.mask != NULL);
    const double written = (job.values ? size : 0) + (job.indices ? 8 : 0);
    const double bytes = (double)job.count * (read + (job.partition ? written : written / 2));
    tw_add_passes(gpu,
                  (tw_passes){1, bytes, (double)tile_count(&job), 2000, trips * gpu->memory_cycles},
                  cost);
}

/* ---- Count, scan, scatter ---- */

static tw_scan_job scan_of(const tw_compact_job *job, uint64_t *counts) {
    return (tw_scan_job){counts, counts, tile_count(job), .type = TW_UINT64};
}

tw_cost tw_compact_predict_work_efficient(const tw_machine *machine, tw_isa isa,
                                          const void *problem, const tw_setting *setting) {
    const tw_compact_job *job = problem;
    const tw_scan_job scan = scan_of(job, NULL);
    tw_cost cost = tw_scan_predict_work_efficient(machine, isa, &scan, setting);
    cost.seconds += machine->gpu.queue_seconds;
    add_pass(&machine->gpu, counting(job), 2, &cost);
    if (job->values || job->indices)
        add_pass(&machine->gpu, *job, 2, &cost);
    return cost;
}

tw_status tw_compact_run_work_efficient(tw_context *context, const void *problem,
                                        const tw_plan *plan) {
    const tw_compact_job *job = problem;
    tw_compact_arguments arguments = arguments_of(job);
    TW_TRY(tw_gpu_scratch(context, (size_t)tile_count(job) * sizeof(uint64_t), &arguments.counts));
    tw_compact_arguments count = arguments;
    count.job = counting(job);
    TW_TRY(launch(context, "count32", "count64", &count));
    const tw_scan_job scan = scan_of(job, arguments.counts);
    TW_TRY(tw_scan_run_work_efficient(context, &scan, plan));
    count.counts += tile_count(job) - 1;
    const tw_gpu_kernel report = {&tw_image_compact_kernels, "report", 1, 0};
    TW_TRY(tw_gpu_launch(context, &report, 1, &count));
    return job->values || job->indices ? launch(context, "scatter32", "scatter64", &arguments)
                                       : TW_OK;
}

/* ---- Fused ---- */

tw_cost tw_compact_predict_fused(const tw_machine *machine, tw_isa isa, const void *problem,
                                 const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_compact_job *job = problem;
    const double trips = tile_count(job) > 1 ? 6 : 2;
    tw_cost cost = tw_call_cost(&machine->gpu);
    if (job->partition)
        add_pass(&machine->gpu, counting(job), trips, &cost);
    add_pass(&machine->gpu, *job, trips, &cost);
    return cost;
}

static tw_status fuse(tw_context *context, tw_compact_job job) {
    tw_compact_arguments arguments = arguments_of(&job);
    if (tile_count(&job) > 1)
        TW_TRY(tw_gpu_lend_board(context, tw_board_words(tile_count(&job)), &arguments.board));
    return launch(context, "fuse32", "fuse64", &arguments);
}

tw_status tw_compact_run_fused(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    const tw_compact_job *job = problem;
    if (job->partition) /* what is not kept starts at the count */
        TW_TRY(fuse(context, counting(job)));
    return fuse(context, *job);
}
