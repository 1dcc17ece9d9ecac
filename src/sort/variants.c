#include "sort/variants.h"

/* `warps` are a block's. Ranking 1 tries atomics first, and 2 uses ballots alone. */
/* clang-format off */
#define CPU_ROWS(name, isa)                                                                        \
    {#name "-quicksort", TW_DEVICE_CPU, isa, {{0}},                                                \
     tw_sort_predict_quicksort, tw_sort_run_quicksort},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_sort_predict_reference, tw_sort_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    {"cuda-enumeration", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_sort_predict_enumeration, tw_sort_run_enumeration},
    {"cuda-bitonic", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_sort_predict_bitonic, tw_sort_run_bitonic},
    {"cuda-merge", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {4, 8, 16}}},
     tw_sort_predict_merge, tw_sort_run_merge},
    {"cuda-segments", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {8, 16}}},
     tw_sort_predict_segments, tw_sort_run_segments},
    {"cuda-radix", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {8, 12, 16}}, {"ranking", {1, 2}}},
     tw_sort_predict_radix, tw_sort_run_radix},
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
    .revision = 2,
};
