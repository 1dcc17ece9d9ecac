/* The launches of the GPU's compactions, and what they cost. */
#include "compact/gpu/arguments.h"
#include "compact/variants.h"
#include "cuda/gpu.h"
#include "primitive/gpu/cost.h"
#include "primitive/gpu/tiles.h"
#include "scan/variants.h"

extern const tw_gpu_image tw_image_compact_kernels;

static int64_t tile_count(const tw_compact_job *job, int kib) {
    return TW_MAX(1, tw_tile_count(job->count, tw_type_size(job->type), kib));
}

/* The kernels of one name, for both sizes of item. */
typedef struct kernels {
    const char *narrow, *wide;
    int kib;
} kernels;

static const kernels count_kernels = {"count32", "count64", TW_LARGE_TILE_KIB};
static const kernels scatter_kernels = {"scatter32", "scatter64", TW_LARGE_TILE_KIB};
static const kernels fused_kernels[] = {{"fuse_small32", "fuse_small64", TW_SMALL_TILE_KIB},
                                        {"fuse_large32", "fuse_large64", TW_LARGE_TILE_KIB}};

static tw_status launch(tw_context *context, kernels choice,
                        const tw_compact_arguments *arguments) {
    const char *name = tw_type_size(arguments->job.type) == 8 ? choice.wide : choice.narrow;
    const tw_gpu_kernel kernel = {&tw_image_compact_kernels, name, TW_TILE_THREADS, 0};
    return tw_gpu_launch(context, &kernel, tile_count(&arguments->job, choice.kib), arguments);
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

/* Half of the items are taken to be kept. */
static void add_pass(const tw_gpu_model *gpu, tw_compact_job job, int kib, tw_cost *cost) {
    const int size = tw_type_size(job.type);
    const int read = (job.input ? size : 0) + (job.mask != NULL);
    const double written = (job.values ? size : 0) + (job.indices ? 8 : 0);
    const double bytes = (double)job.count * (read + (job.partition ? written : written / 2));
    const double each_kib = written == 0 ? TW_FIT(3.87)
                                         : (size == 4 ? TW_FIT(49.1) : TW_FIT(22.1)) *
                                               (job.partition ? TW_FIT(3.0) : 1) *
                                               (job.indices ? TW_FIT(1.03) : 1);
    tw_add_single_pass(gpu, bytes, tile_count(&job, kib), each_kib * kib,
                       (TW_FIT(1.02) * each_kib + TW_FIT(11.9)) * kib, cost);
}

/* ---- Count, scan, scatter ---- */

static tw_scan_job scan_of(const tw_compact_job *job, uint64_t *counts) {
    return (tw_scan_job){counts, counts, tile_count(job, count_kernels.kib), .type = TW_UINT64};
}

tw_cost tw_compact_predict_work_efficient(const tw_machine *machine, tw_isa isa,
                                          const void *problem, const tw_setting *setting) {
    const tw_compact_job *job = problem;
    const tw_scan_job scan = scan_of(job, NULL);
    tw_cost cost = tw_scan_predict_work_efficient(machine, isa, &scan, setting);
    cost.seconds += machine->gpu.queue_seconds;
    add_pass(&machine->gpu, counting(job), count_kernels.kib, &cost);
    if (job->values || job->indices)
        add_pass(&machine->gpu, *job, scatter_kernels.kib, &cost);
    return cost;
}

tw_status tw_compact_run_work_efficient(tw_context *context, const void *problem,
                                        const tw_plan *plan) {
    const tw_compact_job *job = problem;
    tw_compact_arguments arguments = arguments_of(job);
    const int64_t tiles = tile_count(job, count_kernels.kib);
    TW_TRY(tw_gpu_scratch(context, (size_t)tiles * sizeof(uint64_t), &arguments.counts));
    tw_compact_arguments count = arguments;
    count.job = counting(job);
    TW_TRY(launch(context, count_kernels, &count));
    const tw_scan_job scan = scan_of(job, arguments.counts);
    TW_TRY(tw_scan_run_work_efficient(context, &scan, plan));
    count.counts += tiles - 1;
    const tw_gpu_kernel report = {&tw_image_compact_kernels, "report", 1, 0};
    TW_TRY(tw_gpu_launch(context, &report, 1, &count));
    return job->values || job->indices ? launch(context, scatter_kernels, &arguments) : TW_OK;
}

/* ---- Fused ---- */

tw_cost tw_compact_predict_fused(const tw_machine *machine, tw_isa isa, const void *problem,
                                 const tw_setting *setting) {
    (void)isa;
    const tw_compact_job *job = problem;
    const int kib = setting->values[0];
    tw_cost cost = tw_call_cost(&machine->gpu);
    if (job->partition)
        add_pass(&machine->gpu, counting(job), kib, &cost);
    add_pass(&machine->gpu, *job, kib, &cost);
    return cost;
}

static tw_status fuse(tw_context *context, tw_compact_job job, int kib) {
    tw_compact_arguments arguments = arguments_of(&job);
    const int64_t tiles = tile_count(&job, kib);
    if (tiles > 1)
        TW_TRY(tw_gpu_lend_board(context, tw_board_words(tiles), &arguments.board));
    return launch(context, fused_kernels[kib == TW_LARGE_TILE_KIB], &arguments);
}

tw_status tw_compact_run_fused(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_compact_job *job = problem;
    const int kib = plan->setting.values[0];
    if (job->partition) /* what is not kept starts at the count */
        TW_TRY(fuse(context, counting(job), kib));
    return fuse(context, *job, kib);
}
