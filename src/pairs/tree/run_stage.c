#include "pairs/tree/run_stage.h"

#include "cuda/gpu.h"

extern const tw_gpu_image tw_image_pairs_stages;

#define LOOP(stage, cycles)                                                                        \
    static void stage(const void *shared, void *scratch, int64_t first, int64_t end) {             \
        (void)scratch;                                                                             \
        const tw_build build = *(const tw_build *)shared;                                          \
        for (int64_t item = first; item < end; item++)                                             \
            tw_stage_##stage(&build, build.first_item + item);                                     \
    }
TW_FOR_EACH_STAGE(LOOP)

#define ROW(stage, cycles) {#stage, stage, cycles},
static const struct {
    const char *kernel;
    tw_loop_body *loop;
    double cycles;
} stages[] = {TW_FOR_EACH_STAGE(ROW)};

tw_status tw_run_stage(tw_workshop *workshop, tw_build_stage stage, tw_build *build, int64_t first,
                       int64_t end) {
    tw_context *context = workshop->context;
    build->first_item = first;
    build->items = end - first;
    if (workshop->device == TW_DEVICE_CUDA) {
        const tw_gpu_kernel kernel = {&tw_image_pairs_stages, stages[stage].kernel, 2 * TW_WARP, 0};
        return tw_gpu_launch(context, &kernel, TW_CEIL_DIV(build->items, kernel.threads), build);
    }
    const tw_cpu_model cpu = tw_machine_of(context).cpu;
    const double items = (double)build->items;
    const tw_plan plan = {
        .cost = tw_share_among_threads(&cpu, items * stages[stage].cycles / cpu.hertz, items)};
    const tw_loop loop = tw_planned_loop(&plan, build->items, stages[stage].loop, build);
    return tw_unless_cancelled(context, tw_parallel_for(context, &loop));
}
