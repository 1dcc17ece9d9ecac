#include "compact/variants.h"

#include "compact/cpu/rows.h"
#include "compact/gpu/rows.h"

/* clang-format off */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_compact_predict_reference, tw_compact_run_reference},
    TW_COMPACT_CPU_ROWS
    TW_COMPACT_GPU_ROWS
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_compact_job *job = problem;
    sizes[0] = job->count;
    sizes[1] = tw_type_size(job->type);
}

const tw_operation tw_compact_operation = {
    .name = "compact",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"items", "item_bytes"},
    .measure = measure,
    .test_cases = &tw_compact_test_cases,
    .exercises = &tw_compact_exercises,
    .revision = 1,
};
