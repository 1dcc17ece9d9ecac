#include "scan/variants.h"

#include "scan/cpu/rows.h"
#include "scan/gpu/rows.h"

/* clang-format off */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_scan_predict_reference, tw_scan_run_reference},
    TW_SCAN_CPU_ROWS
    TW_SCAN_GPU_ROWS
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_scan_job *job = problem;
    sizes[0] = job->count;
    sizes[1] = tw_type_size(job->type);
    sizes[2] = tw_segment_count(job->segments);
}

const tw_operation tw_scan_operation = {
    .name = "scan",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"items", "item_bytes", "segments"},
    .measure = measure,
    .test_cases = &tw_scan_test_cases,
    .exercises = &tw_scan_exercises,
    .revision = 1,
};
