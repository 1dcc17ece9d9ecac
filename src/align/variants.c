#include "align/variants.h"

/* clang-format off */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_align_predict_reference, tw_align_run_reference},
    {"halves", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{"leaf", {4, 16, 32, 64, 128}}},
     tw_align_predict_halves, tw_align_run_halves},
    {"cuda-halves", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"leaf", {4, 16, 32, 48}}},
     tw_align_predict_cuda_halves, tw_align_run_halves},
};
/* clang-format on */

static void measure(const void *untyped, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_align_problem *problem = untyped;
    sizes[0] = problem->count;
    sizes[1] = (int64_t)problem->rows / problem->count;
    sizes[2] = problem->edit_count / problem->count;
}

/* No halving at all, or else as little as may be. */
static void guess_leaf(const tw_machine *machine, const tw_variant *variant, const void *untyped,
                       double values[TW_MAX_PARAMETERS]) {
    (void)machine, (void)variant;
    const tw_align_problem *problem = untyped;
    values[0] = TW_MAX(problem->max_distance, 1);
}

const tw_operation tw_align_operation = {
    .name = "align",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"pairs", "rows", "distance"},
    .measure = measure,
    .test_cases = &tw_align_test_cases,
    .exercises = &tw_align_exercises,
    .revision = 2,
    .guess = guess_leaf,
};
