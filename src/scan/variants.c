#include "scan/variants.h"

#include "primitive/gpu/tiles.h"
#include "primitive/streaming.h"

/* clang-format off */
#define CPU_ROWS(name, isa)                                                                        \
    {#name "-blocks", TW_DEVICE_CPU, isa, {TW_STORES_PARAMETER},                                   \
     tw_scan_predict_blocks, tw_scan_run_blocks},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_scan_predict_reference, tw_scan_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    {"cuda-naive", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_scan_predict_naive, tw_scan_run_naive},
    {"cuda-work-efficient", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_scan_predict_work_efficient, tw_scan_run_work_efficient},
    {"cuda-single-pass", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {TW_TILE_PARAMETER},
     tw_scan_predict_single_pass, tw_scan_run_single_pass},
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
