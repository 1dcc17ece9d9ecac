/* The launches of the radix sort, and what they cost. */
#include "sort/gpu/launch.h"
#include "sort/gpu/radix/arguments.h"

extern const tw_gpu_image tw_image_sort_radix;

enum { WARPS, RANKING };
enum { BALLOTS = 2, COUNTING_TILE = TW_SORT_MOST_THREADS * TW_COUNTING_KEYS };

static int tile_keys(const tw_sort_job *job, int warps) {
    return warps * TW_WARP *
           TW_RADIX_THREAD_KEYS(tw_type_size(job->type), tw_radix_value_size(job));
}

static int shared_bytes(const tw_sort_job *job, int warps) {
    return tw_radix_layout_of(tw_type_size(job->type), tw_radix_value_size(job), warps).end;
}

tw_cost tw_sort_predict_radix(const tw_machine *machine, tw_isa isa, const void *problem,
                              const tw_setting *setting) {
    (void)isa;
    const tw_sort_job *job = problem;
    const tw_gpu_model *gpu = &machine->gpu;
    const int warps = setting->values[WARPS];
    if (job->segments.offsets)
        return TW_UNSUITED;
    if (shared_bytes(job, warps) > gpu->shared_bytes)
        return (tw_cost){INFINITY, "shared memory", 0};
    const int digits = tw_type_size(job->type);
    const int value_size = tw_radix_value_size(job);
    const double count = (double)job->count;
    const double rows = tile_keys(job, warps) / (double)TW_WARP;
    const double tiles = count / tile_keys(job, warps);
    const double row_cycles = TW_FIT(17.7) + TW_FIT(0.674) * digits + TW_FIT(1.44) * value_size +
                              (value_size ? TW_FIT(10.4) : 0) +
                              TW_FIT(13.8) * (setting->values[RANKING] == BALLOTS);
    /* Where a multiprocessor has room for only one block, nothing fills its waits. */
    const bool alone =
        2 * shared_bytes(job, warps) > gpu->shared_bytes && tiles > gpu->multiprocessors;
    const double busy =
        (TW_FIT(4600.0) + TW_FIT(56.7) * warps + rows * row_cycles) * (alone ? TW_FIT(1.4) : 1);
    tw_cost cost = tw_call_cost(gpu);
    cost.seconds += gpu->queue_seconds;
    tw_add_passes(gpu,
                  (tw_passes){1, count * digits, count / COUNTING_TILE,
                              TW_FIT(4.22) * digits * COUNTING_TILE / TW_WARP,
                              TW_FIT(5.88) * gpu->memory_cycles},
                  &cost);
    tw_add_passes(gpu,
                  (tw_passes){digits, TW_FIT(1.01) * 2 * count * (digits + value_size), tiles, busy,
                              TW_FIT(7.31) * gpu->memory_cycles + TW_FIT(0.0666) * busy},
                  &cost);
    return cost;
}

typedef struct {
    const char *count, *passes[3]; /* for values of 0, 4 and 8 bytes */
} kernel_names;

static const kernel_names *names_for(tw_type type) {
#define NAMES(keys)                                                                                \
    {                                                                                              \
        "count_" keys, {                                                                           \
            "pass_" keys "_0", "pass_" keys "_4", "pass_" keys "_8"                                \
        }                                                                                          \
    }
    static const kernel_names names[] = {NAMES("integer32"), NAMES("integer64"), NAMES("float32"),
                                         NAMES("float64")};
#undef NAMES
    return &names[2 * tw_is_float(type) + (tw_type_size(type) == 8)];
}

/* Narrowed indices leave half of the output free until the last pass, for keys that are not wanted
 * but must travel. */
static tw_status take_arrays(tw_context *context, tw_radix_arguments *arguments) {
    const tw_sort_job *job = &arguments->job;
    const size_t key_bytes = (size_t)(job->count * tw_type_size(job->type));
    const size_t value_bytes = (size_t)(job->count * tw_radix_value_size(job));
    const bool narrowed = tw_radix_value_size(job) < job->value_size;
    tw_sort_arrays *between = &arguments->between;
    *between = (tw_sort_arrays){job->sorted, job->sorted_values};
    if (!job->sorted && !narrowed) {
        TW_TRY(tw_gpu_scratch(context, key_bytes, &between->keys));
    } else if (!job->sorted && key_bytes == value_bytes) {
        between->keys = (char *)job->sorted_values + value_bytes;
    } else if (!job->sorted) {
        between->keys = job->sorted_values;
        TW_TRY(tw_gpu_scratch(context, value_bytes, &between->values));
    }
    if (value_bytes)
        TW_TRY(tw_gpu_scratch(context, value_bytes, &arguments->spare.values));
    return tw_gpu_scratch(context, key_bytes, &arguments->spare.keys);
}

tw_status tw_sort_run_radix(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_sort_job *job = problem;
    const int warps = plan->setting.values[WARPS];
    const int64_t tiles = TW_CEIL_DIV(job->count, tile_keys(job, warps));
    const size_t zeros = sizeof(tw_radix_tally) + (size_t)tiles * TW_RADIX * sizeof(uint64_t);
    tw_radix_arguments arguments = {*job, .ballots = plan->setting.values[RANKING] == BALLOTS};
    TW_TRY(take_arrays(context, &arguments));
    TW_TRY(tw_gpu_scratch(context, zeros, &arguments.tally));
    TW_TRY(tw_gpu_zero(context, arguments.tally, zeros));
    arguments.statuses = (uint64_t *)(arguments.tally + 1);

    const kernel_names *names = names_for(job->type);
    const tw_gpu_kernel count = {&tw_image_sort_radix, names->count, TW_SORT_MOST_THREADS, 0};
    const int resident = 3 * tw_gpu_describe(context)->multiprocessors;
    TW_TRY(tw_gpu_launch(context, &count, TW_MIN(TW_CEIL_DIV(job->count, COUNTING_TILE), resident),
                         &arguments));
    const tw_gpu_kernel pass = {&tw_image_sort_radix, names->passes[tw_radix_value_size(job) / 4],
                                warps * TW_WARP, shared_bytes(job, warps)};
    for (; arguments.digit < tw_type_size(job->type); arguments.digit++)
        TW_TRY(tw_gpu_launch(context, &pass, tiles, &arguments));
    return TW_OK;
}
