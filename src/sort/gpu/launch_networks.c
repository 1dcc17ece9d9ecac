/* The launches of the sorts that are built on the bitonic network, and what they cost. */
#include "sort/gpu/launch.h"

extern const tw_gpu_image tw_image_sort_bitonic, tw_image_sort_merge, tw_image_sort_segments;

/* The size of a block and of its items. */
typedef struct tile {
    int item_size, level;
} tile;

static tile tile_of(int item_size, int warps) {
    enum { LEAST_LEVEL = 7 }; /* one warp of the widest items */
    const int level = tw_log2((uint32_t)(warps * TW_WARP * TW_THREAD_ITEMS(item_size)));
    return (tile){item_size, TW_MAX(level, LEAST_LEVEL)};
}

/* The same, but no larger than the job needs. */
static tile fitted_tile(const tw_sort_job *job, int warps) {
    const tile least = tile_of(tw_item_size(job), 1);
    const tile most = tile_of(least.item_size, warps);
    return (tile){least.item_size, TW_CLAMP(tw_level_of(job->count), least.level, most.level)};
}

static int64_t tile_count(const tw_sort_job *job, tile shape) {
    return ((job->count - 1) >> shape.level) + 1;
}

static tw_gpu_kernel kernel_of(const tw_gpu_image *image, const char *name, int item_size,
                               int threads, int thread_items) {
    return (tw_gpu_kernel){image, name, threads,
                           threads / TW_WARP * TW_WARP_ROOM(item_size, thread_items) * item_size};
}

static tw_gpu_kernel tile_kernel(const tw_gpu_image *image, const char *name, tile shape) {
    const int thread_items = TW_THREAD_ITEMS(shape.item_size);
    return kernel_of(image, name, shape.item_size, (1 << shape.level) / thread_items, thread_items);
}

/* The blocks that run at once, if a multiprocessor has registers for so many of the largest. */
static int64_t resident_blocks(const tw_context *context, tile shape, int largest) {
    const int each =
        largest * TW_SORT_MOST_THREADS * TW_THREAD_ITEMS(shape.item_size) >> shape.level;
    return (int64_t)each * tw_gpu_describe(context)->multiprocessors;
}

/* Passes in which every tile goes through `stages` of the network. */
static void add_network(const tw_gpu_model *gpu, const tw_sort_job *job, tile shape, double passes,
                        double stages, double trips, tw_cost *cost) {
    const double words = shape.item_size << (shape.level - 2);
    const double busy = words / TW_WARP * (stages + TW_FIT(6.9)) *
                        (job->value_size        ? TW_FIT(1.36)
                         : shape.item_size == 4 ? TW_FIT(0.87)
                                                : TW_FIT(0.954));
    tw_add_passes(gpu,
                  (tw_passes){passes, tw_moved_bytes(job), (double)tile_count(job, shape), busy,
                              trips * gpu->memory_cycles + TW_FIT(78.2) * stages},
                  cost);
}

static double sorting_stages(int level) {
    return level * (level + 1) / 2.0;
}

/* ---- Merge sort ---- */

static bool fits_tickets(const tw_sort_job *job, tile shape) {
    return 2 * tile_count(job, shape) * tw_merge_steps(job->count, shape.level) < INT32_MAX;
}

tw_cost tw_sort_predict_merge(const tw_machine *machine, tw_isa isa, const void *problem,
                              const tw_setting *setting) {
    (void)isa;
    const tw_sort_job *job = problem;
    const tile shape = fitted_tile(job, setting->values[0]);
    if (job->segments.offsets)
        return TW_UNSUITED;
    if (!fits_tickets(job, shape))
        return (tw_cost){INFINITY, "tickets", 0};
    tw_cost cost = tw_call_cost(&machine->gpu);
    add_network(&machine->gpu, job, shape, 1, sorting_stages(shape.level), TW_FIT(7.02), &cost);
    add_network(&machine->gpu, job, shape, tw_merge_steps(job->count, shape.level) - 1,
                TW_FIT(2.48) * shape.level, TW_FIT(2.73), &cost);
    return cost;
}

static tw_status merge(tw_context *context, tw_merge_arguments *arguments, tile shape) {
    tw_sort_job *job = &arguments->job;
    const tw_gpu_kernel kernel =
        tile_kernel(&tw_image_sort_merge, TW_SORT_KERNEL_NAME("merge", job), shape);
    const int64_t tiles = tile_count(job, shape);
    if (tiles > 1) {
        TW_TRY(tw_take_spare(context, job, &arguments->spare));
        TW_TRY(tw_gpu_lend_board(context, 0, &arguments->board));
    }
    return tw_gpu_launch(context, &kernel, TW_MIN(resident_blocks(context, shape, 2), tiles),
                         arguments);
}

tw_status tw_sort_run_merge(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_sort_job *job = problem;
    const tile shape = fitted_tile(job, plan->setting.values[0]);
    return merge(context, &(tw_merge_arguments){*job, .tile_level = shape.level}, shape);
}

/* ---- Segments ---- */

/* The lengths may be on the GPU, so all are taken to be the mean. */
tw_cost tw_sort_predict_segments(const tw_machine *machine, tw_isa isa, const void *problem,
                                 const tw_setting *setting) {
    (void)isa;
    const tw_sort_job *job = problem;
    const tile shape = tile_of(tw_item_size(job), setting->values[0]);
    if (!job->segments.offsets)
        return TW_UNSUITED;
    if (!fits_tickets(job, shape))
        return (tw_cost){INFINITY, "tickets", 0};
    const int64_t length = TW_CEIL_DIV(job->count, job->segments.count);
    const int level = TW_CLAMP(tw_level_of(length), TW_LANE_LEVEL, shape.level);
    tw_cost cost = tw_call_cost(&machine->gpu);
    cost.seconds += TW_FIT(1.21) * machine->gpu.queue_seconds;
    const double stage = shape.item_size == 4 ? TW_FIT(1.26) : TW_FIT(1.6);
    add_network(&machine->gpu, job, shape, 1, stage * sorting_stages(level), TW_FIT(2.77), &cost);
    add_network(&machine->gpu, job, shape, tw_merge_steps(length, shape.level) - 1,
                TW_FIT(2.62) * shape.level, TW_FIT(26.6), &cost);
    return cost;
}

static tw_status take_lists(tw_context *context, tw_merge_arguments *arguments) {
    const int64_t count = arguments->job.count;
    const int64_t medium = 2 * tw_medium_room(count, TW_SHORT_LEVEL + 1);
    TW_TRY(
        tw_gpu_scratch(context,
                       sizeof(tw_list_counts) + (size_t)medium * sizeof(uint64_t) +
                           (size_t)tw_chunk_room(count, arguments->tile_level) * sizeof(tw_chunk),
                       &arguments->counts));
    arguments->medium = (uint64_t *)(arguments->counts + 1);
    arguments->chunks = (tw_chunk *)(arguments->medium + medium);
    return tw_gpu_zero(context, arguments->counts, sizeof(tw_list_counts));
}

tw_status tw_sort_run_segments(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_sort_job *job = problem;
    const tile shape = tile_of(tw_item_size(job), plan->setting.values[0]);
    /* A warp takes its segments in turn, so it gets several only once the GPU is full. */
    const int64_t warps = (int64_t)TW_WARP * tw_gpu_describe(context)->multiprocessors;
    const int each = (int)TW_CLAMP(job->segments.count / warps, 1, TW_WARP);
    tw_merge_arguments arguments = {*job, .tile_level = shape.level, .warp_segments = each};
    const int64_t mean = job->count / job->segments.count;
    const bool by_groups =
        shape.item_size == 4 && job->count > job->segments.count << TW_LANE_LEVEL &&
        mean <= 1 << TW_SHORT_LEVEL && each * tw_group_lanes((int)mean) > TW_WARP / 4;
    TW_TRY(take_lists(context, &arguments));

    const tw_gpu_kernel warp = kernel_of(
        &tw_image_sort_segments,
        by_groups ? "sort_short_by_groups_plain32" : TW_SORT_KERNEL_NAME("sort_short", job),
        shape.item_size, TW_SHORT_THREADS,
        (1 << TW_LANE_LEVEL) + (by_groups ? TW_MOST_THREAD_ITEMS : 0));
    const int block_segments = each * TW_SHORT_THREADS / TW_WARP;
    TW_TRY(tw_gpu_launch(context, &warp, TW_CEIL_DIV(job->segments.count, block_segments),
                         &arguments));
    const int items = TW_MEDIUM_ITEMS(shape.item_size);
    const tw_gpu_kernel block =
        kernel_of(&tw_image_sort_segments, TW_SORT_KERNEL_NAME("sort_medium", job), shape.item_size,
                  (1 << shape.level) / items, items);
    const int64_t tiles = tile_count(job, shape);
    const int64_t blocks = resident_blocks(context, shape, TW_MEDIUM_BLOCKS(shape.item_size));
    TW_TRY(tw_gpu_launch(context, &block, TW_MIN(blocks, 2 * tiles), &arguments));
    return tiles > 1 ? merge(context, &arguments, shape) : TW_OK;
}

/* ---- One bitonic network ---- */

enum { BITONIC_WARPS = TW_BITONIC_THREADS / TW_WARP };

static tile bitonic_tile(const tw_sort_job *job) {
    return tile_of(tw_sort_shows_ties(job) ? 16 : tw_item_size(job), BITONIC_WARPS);
}

tw_cost tw_sort_predict_bitonic(const tw_machine *machine, tw_isa isa, const void *problem,
                                const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_sort_job *job = problem;
    const tw_gpu_model *gpu = &machine->gpu;
    if (job->segments.offsets)
        return TW_UNSUITED;
    const tile shape = bitonic_tile(job);
    const int merges = tw_merge_steps(job->count, shape.level) - 1;
    const double count = (double)job->count;
    tw_cost cost = tw_call_cost(gpu);
    add_network(gpu, job, shape, 1, TW_FIT(1.14) * sorting_stages(shape.level), TW_FIT(3.48),
                &cost);
    add_network(gpu, job, shape, merges, TW_FIT(1.0) * shape.level, TW_FIT(2.98), &cost);
    tw_add_passes(gpu,
                  (tw_passes){sorting_stages(merges) + tw_sort_shows_ties(job),
                              2 * count * shape.item_size, count / (2 * TW_BITONIC_THREADS),
                              TW_FIT(104.0), TW_FIT(1.31) * gpu->memory_cycles},
                  &cost);
    return cost;
}

tw_status tw_sort_run_bitonic(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    const tw_sort_job *job = problem;
    const tw_gpu_image *image = &tw_image_sort_bitonic;
    const tile shape = bitonic_tile(job);
    const tw_gpu_kernel in_tiles = tile_kernel(image, TW_SORT_KERNEL_NAME("in_tiles", job), shape);
    const tw_gpu_kernel across = {image, TW_SORT_KERNEL_NAME("across_tiles", job),
                                  TW_BITONIC_THREADS, 0};
    const tw_gpu_kernel deliver = {image, "deliver", TW_BITONIC_THREADS, 0};
    tw_bitonic_arguments arguments = {*job, job->sorted, .level = shape.level};
    if (tw_sort_shows_ties(job))
        TW_TRY(tw_gpu_scratch(context, (size_t)(job->count * shape.item_size), &arguments.items));

    const int merges = tw_merge_steps(job->count, shape.level) - 1;
    for (int turn = 0; turn <= merges; turn++) {
        arguments.level = shape.level + turn;
        arguments.first = turn == 0;
        arguments.last = turn == merges;
        for (int above = turn - 1; above >= 0; above--) {
            const int stride = arguments.stride = shape.level + above;
            const int64_t pairs = (((job->count - 1) >> (stride + 1)) + 1) << stride;
            TW_TRY(tw_gpu_launch(context, &across, pairs / across.threads, &arguments));
        }
        TW_TRY(tw_gpu_launch(context, &in_tiles, tile_count(job, shape), &arguments));
    }
    return tw_sort_shows_ties(job)
               ? tw_gpu_launch(context, &deliver, TW_CEIL_DIV(job->count, deliver.threads),
                               &arguments)
               : TW_OK;
}
