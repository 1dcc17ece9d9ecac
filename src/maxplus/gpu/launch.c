/* The launches of the GPU's products, and what they cost. */
#include <math.h>

#include "cuda/gpu.h"
#include "maxplus/gpu/tiles.h"
#include "maxplus/variants.h"
#include "primitive/gpu/cost.h"

extern const tw_gpu_image tw_image_maxplus_global, tw_image_maxplus_shared;

/* The bytes from memory that take as long as so many from the L2 cache. */
static double as_if_uncached(const tw_gpu_model *gpu, double bytes) {
    return bytes * gpu->memory_bytes_per_second /
           (TW_FIT(25.6) * gpu->multiprocessors * gpu->hertz);
}

static double matrix_bytes(const tw_maxplus_job *job) {
    const int64_t entries = job->rows * job->columns + (job->rows + job->columns) * job->depth;
    return (double)entries * tw_type_size(job->type);
}

/* ---- Global memory ---- */

static int64_t global_blocks(const tw_maxplus_job *job) {
    return TW_CEIL_DIV(job->rows * job->columns, TW_MAXPLUS_THREADS);
}

/* A block is bound by its loads: each of its warps makes two for a sum, and the L1 cache serves 128
 * bytes a cycle. A thread has the loads of eight sums in flight. */
tw_cost tw_maxplus_predict_global(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_maxplus_job *job = problem;
    const int size = tw_type_size(job->type);
    const double depth = (double)job->depth;
    const double blocks = (double)global_blocks(job);
    const double of_b = blocks * depth * (double)TW_MIN(job->columns, TW_MAXPLUS_THREADS) * size /
                        2; /* the L1 cache has the rest */
    tw_cost cost = tw_call_cost(&machine->gpu);
    tw_add_passes(&machine->gpu,
                  (tw_passes){1, fmax(matrix_bytes(job), as_if_uncached(&machine->gpu, of_b)),
                              blocks,
                              TW_FIT(50.1) + (size == 4 ? TW_FIT(3.16) : TW_FIT(5.11)) * depth,
                              (TW_FIT(0.362) + depth / (size == 4 ? TW_FIT(11.1) : TW_FIT(5.86))) *
                                  machine->gpu.memory_cycles},
                  &cost);
    return cost;
}

tw_status tw_maxplus_run_global(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    const tw_gpu_kernel kernel = {&tw_image_maxplus_global, "find_entries", TW_MAXPLUS_THREADS, 0};
    return tw_gpu_launch(context, &kernel, global_blocks(problem), problem);
}

/* ---- Shared memory ---- */

enum { ROWS, BLOCKS };

static bool merges(const tw_maxplus_cut *cut) {
    return cut->share % cut->slabs != 0;
}

/* The product without depth, which fills c with the lowest value for parts to be merged into. */
static tw_maxplus_job filling(tw_maxplus_job job) {
    job.depth = 0;
    return job;
}

/* The cycles for which a warp keeps its scheduler in one slab. An integer sum with its maximum is
 * one instruction at half rate, and the multiplier takes a little of that away. A float32 sum is
 * two instructions and a float64 sum four, which issue well short of every cycle. */
static double slab_cycles(const tw_gpu_model *gpu, tw_type type, int rows) {
    const int size = tw_type_size(type);
    const int depth = TW_MAXPLUS_SLAB(rows, size);
    const double sums = (double)depth * rows * TW_MAXPLUS_TILE_COLUMNS / TW_MAXPLUS_THREADS;
    const double loads = (double)depth * (rows / 16.0 + 8) * size / TW_MAXPLUS_VECTOR_BYTES;
    const double cycles = type == TW_INT32 ? TW_FIT(1.92)
                          : size == 4      ? TW_FIT(2.91)
                                           : TW_FIT(5.85) * gpu->double_cost;
    const double issuing = sums * cycles + (type == TW_INT32 ? 0 : loads);
    return TW_FIT(102.0) +
           TW_MAX(issuing,
                  TW_FIT(8.43) * loads); /* four warps share the port, at two cycles a load */
}

/* The cycles of the busiest multiprocessor. */
static double share_cycles(const tw_gpu_model *gpu, const tw_maxplus_job *job,
                           const tw_setting *setting, const tw_maxplus_cut *cut) {
    const int rows = setting->values[ROWS];
    const double share = (double)cut->share;
    /* Rows that are no whole vectors are loaded entry by entry. */
    const bool ragged =
        (job->columns | job->depth) * tw_type_size(job->type) % TW_MAXPLUS_VECTOR_BYTES;
    const double pieces =
        ceil(share / (double)cut->slabs) + (merges(cut) && cut->slabs % cut->share);
    const double slab =
        slab_cycles(gpu, job->type, rows) + ragged * (TW_FIT(562.0) + TW_FIT(0.439) * rows);
    const double piece =
        TW_FIT(172.0) + TW_FIT(5.06) * rows; /* to find its addresses, and to write it */
    const double busy = share * slab + pieces * piece;
    const double alone =
        share * TW_MAX(TW_FIT(1.45) * slab + TW_FIT(185.0), TW_FIT(1.0) * gpu->memory_cycles) +
        pieces * (TW_FIT(3.41) * piece + TW_FIT(3.48) * gpu->memory_cycles);
    const double blocks = ceil(ceil((double)cut->units / share) / gpu->multiprocessors);
    const double resident = TW_MIN(blocks, TW_MAXPLUS_BLOCKS(rows, tw_type_size(job->type)));
    return blocks / resident * tw_shared_cycles(gpu, busy / gpu->issue_cycles, alone, resident);
}

tw_cost tw_maxplus_predict_shared(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    const tw_maxplus_job *job = problem;
    const tw_gpu_model *gpu = &machine->gpu;
    const int size = tw_type_size(job->type);
    const int rows = setting->values[ROWS];
    if (setting->values[BLOCKS] > TW_MAXPLUS_BLOCKS(rows, size))
        return (tw_cost){INFINITY, "registers", 0};
    const tw_maxplus_job fill = filling(*job);
    if (job->depth == 0)
        return tw_maxplus_predict_global(machine, isa, &fill, setting);
    const tw_maxplus_cut cut =
        tw_maxplus_cut_job(job, rows, setting->values[BLOCKS] * gpu->multiprocessors);
    const int slab_bytes = TW_MAXPLUS_SLAB(rows, size) * size;
    const double fetched = (double)cut.units * slab_bytes *
                           (double)(TW_MIN(rows, job->rows) + TW_MAXPLUS_TILE_COLUMNS);
    const double moving =
        fmax(matrix_bytes(job), as_if_uncached(gpu, fetched)) / gpu->memory_bytes_per_second;
    const double issuing = share_cycles(gpu, job, setting, &cut) / gpu->hertz;
    tw_cost cost = {TW_FIT(1.01) * gpu->launch_seconds + tw_overlapped(issuing, moving),
                    moving > issuing ? "bandwidth"
                    : cut.share > 2  ? "issue rate"
                                     : "latency",
                    0};
    /* Blocks end together, so nothing hides their atomics. */
    const double parts = 1 + merges(&cut) * (double)(cut.slabs - 1) / (double)cut.share;
    if (job->accumulate || merges(&cut))
        cost.seconds += parts * (double)(job->rows * job->columns) *
                            (size == 4 ? TW_FIT(0.391) : TW_FIT(0.717)) /
                            (gpu->multiprocessors * gpu->hertz) +
                        TW_FIT(15.4) * parts / gpu->hertz;
    if (merges(&cut) && !job->accumulate)
        cost.seconds +=
            TW_FIT(0.85) * gpu->queue_seconds + matrix_bytes(&fill) / gpu->memory_bytes_per_second;
    return cost;
}

/* Each part has blocks to fill the GPU, so that those of the other move in as they end. The parts
 * must outlast their launches. */
int64_t tw_maxplus_halve_plan(const tw_machine *machine, const tw_maxplus_job *job, tw_plan *plan) {
    const tw_gpu_model *gpu = &machine->gpu;
    int *values = plan->setting.values;
    if (plan->variant->run != tw_maxplus_run_shared || job->rows <= values[ROWS] ||
        plan->cost.seconds < gpu->launch_seconds + 3 * gpu->queue_seconds)
        return 0;
    values[BLOCKS] = TW_MAXPLUS_BLOCKS(values[ROWS], tw_type_size(job->type));
    return TW_CEIL_DIV(job->rows, values[ROWS]) / 2 * values[ROWS];
}

static const char *kernel_name(tw_type type, const tw_setting *setting) {
#define NAMES(stem) stem "_16", stem "_64", stem "_128"
    static const char *const names[][3] = {[TW_INT32] = {NAMES("int32")},
                                           [TW_FLOAT32] = {NAMES("float32")},
                                           [TW_FLOAT64] = {NAMES("float64")}};
#undef NAMES
    return names[type][setting->values[ROWS] / 64];
}

static bool has_vectors(const tw_maxplus_job *job) {
    const uintptr_t strides = (uintptr_t)((job->columns | job->depth) * tw_type_size(job->type));
    return ((uintptr_t)job->a | (uintptr_t)job->b | strides) % TW_MAXPLUS_VECTOR_BYTES == 0;
}

tw_status tw_maxplus_run_shared(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_maxplus_job *job = problem;
    if (job->depth == 0)
        return tw_maxplus_run_global(context, job, plan);
    const int *values = plan->setting.values;
    const int blocks = values[BLOCKS] * tw_gpu_describe(context)->multiprocessors;
    const tw_maxplus_cut cut = tw_maxplus_cut_job(job, values[ROWS], blocks);
    tw_maxplus_arguments arguments = {*job, cut, has_vectors(job), 1};
    if (merges(&cut) && !job->accumulate) {
        const tw_maxplus_job fill = filling(*job);
        TW_TRY(tw_maxplus_run_global(context, &fill, plan));
        arguments.job.accumulate = true;
    }
    const tw_gpu_kernel kernel = {&tw_image_maxplus_shared, kernel_name(job->type, &plan->setting),
                                  TW_MAXPLUS_THREADS, 0};
    return tw_gpu_launch(context, &kernel, TW_CEIL_DIV(cut.units, cut.share), &arguments);
}
