/* What the host sides of the GPU's sorts share. */
#ifndef TW_SORT_GPU_LAUNCH_H
#define TW_SORT_GPU_LAUNCH_H

#include <math.h>

#include "cuda/gpu.h"
#include "primitive/gpu/cost.h"
#include "sort/gpu/arguments.h"
#include "sort/variants.h"

/* The name of the kernel for a job's kind of key. */
#define TW_SORT_KERNEL_NAME(name, job)                                                             \
    tw_name_for(                                                                                   \
        job, (const char *[]){name "_plain32", name "_plain64", name "_tied32", name "_tied64"})

static inline const char *tw_name_for(const tw_sort_job *job, const char *const *names) {
    return names[2 * tw_sort_shows_ties(job) + (tw_type_size(job->type) == 8)];
}

static inline int tw_item_size(const tw_sort_job *job) {
    return tw_type_size(job->type) << tw_sort_shows_ties(job);
}

/* To read the keys and values once and write them once. */
static inline double tw_moved_bytes(const tw_sort_job *job) {
    return 2 * (double)job->count * (tw_type_size(job->type) + job->value_size);
}

/* Takes the spare arrays. The keys travel even if they are not wanted, so the job may get an array
 * for them too. */
static inline tw_status tw_take_spare(tw_context *context, tw_sort_job *job,
                                      tw_sort_arrays *spare) {
    const size_t key_bytes = (size_t)(job->count * tw_type_size(job->type));
    if (!job->sorted)
        TW_TRY(tw_gpu_scratch(context, key_bytes, &job->sorted));
    if (job->value_size)
        TW_TRY(tw_gpu_scratch(context, (size_t)(job->count * job->value_size), &spare->values));
    return tw_gpu_scratch(context, key_bytes, &spare->keys);
}

#endif
