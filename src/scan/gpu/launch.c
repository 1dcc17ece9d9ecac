/* The launches of the GPU's scans, and what they cost. */
#include <math.h>

#include "cuda/gpu.h"
#include "primitive/gpu/cost.h"
#include "primitive/gpu/tiles.h"
#include "scan/gpu/arguments.h"
#include "scan/variants.h"

extern const tw_gpu_image tw_image_scan_naive, tw_image_scan_work_efficient,
    tw_image_scan_single_pass;

static double input_bytes(const tw_scan_job *job) {
    return (double)job->count * tw_type_size(job->type);
}

/* ---- Naive ---- */

static int value_size(const tw_scan_job *job) {
    return tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS ? 8 : tw_type_size(job->type);
}

tw_cost tw_scan_predict_naive(const tw_machine *machine, tw_isa isa, const void *problem,
                              const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_scan_job *job = problem;
    const double count = (double)job->count;
    tw_cost cost = tw_call_cost(&machine->gpu);
    tw_add_passes(&machine->gpu,
                  (tw_passes){logb(2 * count - 1) + 2, 2 * count * value_size(job),
                              count / TW_SCAN_STEP_THREADS,
                              job->segments.offsets ? TW_FIT(780.0) : TW_FIT(204.0),
                              TW_FIT(3.32) * machine->gpu.memory_cycles},
                  &cost);
    return cost;
}

tw_status tw_scan_run_naive(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    const tw_scan_job *job = problem;
    const tw_gpu_kernel kernel = {&tw_image_scan_naive, "take_step", TW_SCAN_STEP_THREADS, 0};
    const int64_t blocks = TW_CEIL_DIV(job->count, kernel.threads);
    char *buffers;
    const size_t bytes = (size_t)(job->count * value_size(job));
    TW_TRY(tw_gpu_scratch(context, 2 * bytes, &buffers));
    tw_scan_step_arguments step = {*job, NULL, buffers, 0};
    while (step.to) {
        TW_TRY(tw_gpu_launch(context, &kernel, blocks, &step));
        step.distance = TW_MAX(1, 2 * step.distance);
        step.from = step.to;
        step.to = step.distance >= job->count ? NULL : buffers + (step.from == buffers) * bytes;
    }
    return tw_gpu_launch(context, &kernel, blocks, &step);
}

/* ---- Work-efficient ---- */

static int64_t tree_count(int64_t leaves) {
    return TW_CEIL_DIV(leaves, TW_SCAN_TREE_LEAVES);
}

tw_cost tw_scan_predict_work_efficient(const tw_machine *machine, tw_isa isa, const void *problem,
                                       const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_scan_job *job = problem;
    tw_cost cost = tw_call_cost(&machine->gpu);
    double bytes = 1.5 * input_bytes(job);
    for (int64_t count = job->count, trees = 0; trees != 1; count = trees + 1, bytes = 0) {
        trees = tree_count(count);
        tw_add_passes(
            &machine->gpu,
            (tw_passes){1 + (trees > 1), bytes, (double)trees, TW_FIT(1610.0), TW_FIT(6640.0)},
            &cost);
    }
    return cost;
}

static tw_status sweep(tw_context *context, const tw_scan_level_arguments *level) {
    const tw_gpu_kernel kernel = {&tw_image_scan_work_efficient, "sweep_level",
                                  TW_SCAN_TREE_THREADS, 0};
    return tw_gpu_launch(context, &kernel, tree_count(level->count), level);
}

tw_status tw_scan_run_work_efficient(tw_context *context, const void *problem,
                                     const tw_plan *plan) {
    (void)plan;
    const tw_scan_job *job = problem;
    tw_scan_level_arguments levels[8] = {{*job, .count = job->count}};
    int top = 0;
    for (; tree_count(levels[top].count) > 1; top++) {
        const int64_t nodes = tree_count(levels[top].count) + 1;
        TW_TRY(tw_gpu_scratch(context, (size_t)nodes * sizeof(tw_scan_node), &levels[top].above));
        TW_TRY(sweep(context, &levels[top]));
        levels[top + 1] = (tw_scan_level_arguments){*job, levels[top].above, .count = nodes};
    }
    for (; top >= 0; top--) {
        levels[top].down = true;
        TW_TRY(sweep(context, &levels[top]));
    }
    return TW_OK;
}

/* ---- Single pass ---- */

tw_cost tw_scan_predict_single_pass(const tw_machine *machine, tw_isa isa, const void *problem,
                                    const tw_setting *setting) {
    (void)isa;
    const tw_scan_job *job = problem;
    const int kib = setting->values[0];
    const int64_t tiles = tw_tile_count(job->count, tw_type_size(job->type), kib);
    const double bytes = 2 * input_bytes(job) + 8 * (double)job->segments.count;
    tw_cost cost = tw_call_cost(&machine->gpu);
    const bool floats = tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS;
    const double each_kib = (floats ? (tw_type_size(job->type) == 4 ? TW_FIT(84.5) : TW_FIT(58.7)) *
                                          machine->gpu.double_cost
                                    : TW_FIT(60.3)) +
                            (job->segments.count ? TW_FIT(13.3) : 0);
    const double waits = TW_FIT(0.501) * each_kib * kib + TW_FIT(15.7) * kib +
                         (job->segments.count ? TW_FIT(1.24) * machine->gpu.memory_cycles : 0);
    tw_add_single_pass(&machine->gpu, bytes, tiles, each_kib * kib, waits, &cost);
    return cost;
}

static const char *kernel_name(const tw_scan_job *job, int kib) {
#define NAMES(stem) stem "_small", stem "_small_segments", stem "_large", stem "_large_segments"
    static const char *const names[][2][4] = {
        [TW_SCAN_ADD] = {{NAMES("add32")}, {NAMES("add64")}},
        [TW_SCAN_HIGHEST_RANK] = {{NAMES("rank32")}, {NAMES("rank64")}},
        [TW_SCAN_ADD_FLOATS] = {{NAMES("float32")}, {NAMES("float64")}}};
#undef NAMES
    return names[tw_scan_kind_of(job)][tw_type_size(job->type) == 8]
                [2 * (kib == TW_LARGE_TILE_KIB) + (job->segments.count > 0)];
}

tw_status tw_scan_run_single_pass(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_scan_job *job = problem;
    const int kib = plan->setting.values[0];
    const tw_gpu_kernel kernel = {&tw_image_scan_single_pass, kernel_name(job, kib),
                                  TW_TILE_THREADS, 0};
    const int64_t tiles = tw_tile_count(job->count, tw_type_size(job->type), kib);
    tw_scan_pass_arguments arguments = {*job, {0}};
    if (tiles > 1)
        TW_TRY(tw_gpu_lend_board(context, tw_board_words(tiles), &arguments.board));
    return tw_gpu_launch(context, &kernel, tiles, &arguments);
}
