/* The launch of the enumeration sort, and what it costs. */
#include "sort/gpu/launch.h"

extern const tw_gpu_image tw_image_sort_enumeration;

static int64_t row_count(const tw_sort_job *job) {
    return TW_CEIL_DIV(job->count, TW_WARP);
}

static int64_t shared_bytes(const tw_sort_job *job) {
    return row_count(job) * TW_WARP * tw_type_size(job->type);
}

tw_cost tw_sort_predict_enumeration(const tw_machine *machine, tw_isa isa, const void *problem,
                                    const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_sort_job *job = problem;
    const tw_gpu_model *gpu = &machine->gpu;
    if (job->segments.offsets || shared_bytes(job) > gpu->shared_bytes)
        return TW_UNSUITED;
    const double key_cycles = tw_type_size(job->type) == 4 ? TW_FIT(1.23) : TW_FIT(1.59);
    tw_cost cost = tw_call_cost(gpu);
    cost.seconds +=
        gpu->queue_seconds * ((job->keys == job->sorted) + tw_sorts_values_in_place(job));
    tw_add_passes(gpu,
                  (tw_passes){1, tw_moved_bytes(job), (double)row_count(job),
                              key_cycles * (double)job->count, TW_FIT(1.25) * gpu->memory_cycles},
                  &cost);
    return cost;
}

/* Blocks write while others still read, so an input that is also the output moves aside. */
static tw_status move_aside(tw_context *context, const void **array, int64_t bytes) {
    void *copy;
    TW_TRY(tw_gpu_scratch(context, (size_t)bytes, &copy));
    TW_TRY(tw_gpu_copy(context, copy, *array, (size_t)bytes));
    *array = copy;
    return TW_OK;
}

tw_status tw_sort_run_enumeration(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    tw_sort_job job = *(const tw_sort_job *)problem;
    if (job.keys == job.sorted)
        TW_TRY(move_aside(context, &job.keys, job.count * tw_type_size(job.type)));
    if (tw_sorts_values_in_place(&job))
        TW_TRY(move_aside(context, &job.values, job.count * job.value_size));
    const tw_gpu_kernel kernel = {&tw_image_sort_enumeration,
                                  TW_SORT_KERNEL_NAME("enumerate", &job), TW_SORT_MOST_THREADS,
                                  (int)shared_bytes(&job)};
    return tw_gpu_launch(context, &kernel, row_count(&job), &job);
}
