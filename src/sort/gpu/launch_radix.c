/* The launches of the radix sort, and what they cost. */
#include "sort/gpu/launch.h"

extern const tw_gpu_image tw_image_sort_radix;

enum { WARPS, RANKING };
enum { BALLOTS = 2, COUNTING_TILE = TW_SORT_MOST_THREADS * TW_COUNTING_KEYS };

static int tile_keys(const tw_sort_job *job, int warps) {
    return warps * TW_WARP * TW_RADIX_THREAD_KEYS(tw_type_size(job->type), job->value_size);
}

static int shared_bytes(const tw_sort_job *job, int warps) {
    const int origin_size = job->value_size ? sizeof(uint16_t) : 0;
    return warps * TW_RADIX * (int)sizeof(unsigned) +
           tile_keys(job, warps) * (tw_type_size(job->type) + origin_size + job->value_size);
}

tw_cost tw_sort_predict_radix(const tw_machine *machine, tw_isa isa, const void *problem,
                              const tw_setting *setting) {
    (void)isa;
    const tw_sort_job *job = problem;
    const tw_gpu_model *gpu = &machine->gpu;
    const int warps = setting->values[WARPS];
    if (job->segments.offsets || shared_bytes(job, warps) > gpu->shared_bytes)
        return TW_CANNOT_SORT;
    const int digits = tw_type_size(job->type);
    const double count = (double)job->count;
    const double rows = tile_keys(job, warps) / (double)TW_WARP;
    const double tiles = count / tile_keys(job, warps);
    const double row_cycles = TW_FIT(28.8) + TW_FIT(0.958) * digits +
                              TW_FIT(1.8) * job->value_size + (job->value_size ? TW_FIT(15.6) : 0) +
                              TW_FIT(12.2) * (setting->values[RANKING] == BALLOTS);
    /* Where a multiprocessor has room for only one block, nothing fills its waits. */
    const bool alone =
        2 * shared_bytes(job, warps) > gpu->shared_bytes && tiles > gpu->multiprocessors;
    const double busy =
        (TW_FIT(3660.0) + TW_FIT(70.7) * warps + rows * row_cycles) * (alone ? TW_FIT(1.4) : 1);
    tw_cost cost = tw_call_cost(gpu);
    cost.seconds += gpu->queue_seconds;
    tw_add_passes(gpu,
                  (tw_passes){1, count * digits, count / COUNTING_TILE,
                              TW_FIT(3.51) * digits * COUNTING_TILE / TW_WARP,
                              TW_FIT(4.84) * gpu->memory_cycles},
                  &cost);
    tw_add_passes(gpu,
                  (tw_passes){digits, TW_FIT(0.976) * tw_moved_bytes(job), tiles, busy,
                              TW_FIT(7.13) * gpu->memory_cycles + TW_FIT(0.0798) * busy},
                  &cost);
    return cost;
}

static const char *pass_name(const tw_sort_job *job) {
    if (job->value_size || !tw_is_float(job->type))
        return TW_SORT_KERNEL_NAME("pass", job);
    return job->type == TW_FLOAT32 ? "pass_floats_32" : "pass_floats_64";
}

tw_status tw_sort_run_radix(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_sort_job *job = problem;
    const int warps = plan->setting.values[WARPS];
    const int64_t tiles = TW_CEIL_DIV(job->count, tile_keys(job, warps));
    const size_t zeros = sizeof(tw_radix_tally) + (size_t)tiles * TW_RADIX * sizeof(uint64_t);
    tw_radix_arguments arguments = {*job, .ballots = plan->setting.values[RANKING] == BALLOTS};
    TW_TRY(tw_take_spare(context, &arguments.job, &arguments.spare));
    TW_TRY(tw_gpu_scratch(context, zeros, &arguments.tally));
    TW_TRY(tw_gpu_zero(context, arguments.tally, zeros));
    arguments.statuses = (uint64_t *)(arguments.tally + 1);

    const tw_gpu_kernel count = {&tw_image_sort_radix, TW_SORT_KERNEL_NAME("count_digits", job),
                                 TW_SORT_MOST_THREADS, 0};
    const int resident = 3 * tw_gpu_describe(context)->multiprocessors;
    TW_TRY(tw_gpu_launch(context, &count, TW_MIN(TW_CEIL_DIV(job->count, COUNTING_TILE), resident),
                         &arguments));
    const tw_gpu_kernel pass = {&tw_image_sort_radix, pass_name(job), warps * TW_WARP,
                                shared_bytes(job, warps)};
    for (; arguments.digit < tw_type_size(job->type); arguments.digit++)
        TW_TRY(tw_gpu_launch(context, &pass, tiles, &arguments));
    return TW_OK;
}
