#include "compact/variants.h"

#include "primitive/gpu/tiles.h"
#include "primitive/streaming.h"

/* clang-format off */
#define CPU_ROWS(name, isa)                                                                        \
    {#name "-direct", TW_DEVICE_CPU, isa, {TW_STORES_PARAMETER},                                   \
     tw_compact_predict_direct, tw_compact_run_direct},                                            \
    {#name "-scanned", TW_DEVICE_CPU, isa, {TW_STORES_PARAMETER},                                  \
     tw_compact_predict_scanned, tw_compact_run_scanned},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_compact_predict_reference, tw_compact_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    {"cuda-work-efficient", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_compact_predict_work_efficient, tw_compact_run_work_efficient},
    {"cuda-fused", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {TW_TILE_PARAMETER},
     tw_compact_predict_fused, tw_compact_run_fused},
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
