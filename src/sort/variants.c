#include "sort/variants.h"

#include "sort/cpu/rows.h"
#include "sort/gpu/rows.h"

/* clang-format off */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_sort_predict_reference, tw_sort_run_reference},
    TW_SORT_CPU_ROWS
    TW_SORT_GPU_ROWS
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_sort_job *job = problem;
    sizes[0] = job->count;
    sizes[1] = tw_type_size(job->type);
    sizes[2] = job->value_size;
    sizes[3] = tw_segment_count(job->segments);
}

const tw_operation tw_sort_operation = {
    .name = "sort",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"keys", "key_bytes", "value_bytes", "segments"},
    .measure = measure,
    .test_cases = &tw_sort_test_cases,
    .exercises = &tw_sort_exercises,
    .revision = 1,
};
