#include "edit/variants.h"

#include "edit/problem.h"

/* clang-format off */
#define CPU_ROW(family, name, isa, ...)                                                            \
    {#name "-" #family, TW_DEVICE_CPU, isa, {__VA_ARGS__},                                         \
     tw_edit_predict_##family, tw_edit_run_##family##_##name},

#define CPU_ROWS(name, isa)                                                                        \
    CPU_ROW(lanes, name, isa, {0})                                                                 \
    CPU_ROW(diagonals, name, isa, {0})                                                             \
    CPU_ROW(furthest, name, isa, {0})                                                              \
    CPU_ROW(bands, name, isa, {"words", {1, 2, 3, 4}})                                             \
    CPU_ROW(strips, name, isa, {"words", {1, 2, 3, 4, 6}})                                         \
    CPU_ROW(pipeline, name, isa, {"words", {1, 2, 3, 4, 6}})

#define GPU_ROW(family, ...)                                                                       \
    {"cuda-" #family, TW_DEVICE_CUDA, TW_ISA_PORTABLE, {__VA_ARGS__},                              \
     tw_edit_predict_##family, tw_edit_run_##family},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_edit_predict_reference, tw_edit_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    GPU_ROW(thread, {0})
    GPU_ROW(warp, {"words", {1, 2, 3, 4, 5, 6, 8, 16}})
    GPU_ROW(wavefront, {"words", {1, 2, 3, 4, 8}}, {"warps", {1, 2, 4}}, {"ends", {1, 2}},
                       {"band", {3, 10, 25, 60, 100}})
};
/* clang-format on */

static void measure(const void *untyped, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_edit_problem *problem = untyped;
    sizes[0] = problem->pairs;
    sizes[1] = (int64_t)problem->rows;
    sizes[2] = (int64_t)problem->columns;
    sizes[3] = problem->alphabet->planes;
}

/* A lane gets more words once every lane of the device would still have some. */
static void guess(const tw_machine *machine, const tw_variant *variant, const void *untyped,
                  double values[TW_MAX_PARAMETERS]) {
    const tw_edit_problem *problem = untyped;
    if (variant->device == TW_DEVICE_CPU) {
        values[TW_EDIT_WORDS] = 2;
        return;
    }
    const double words = problem->max_rows / 32.0;
    const double lanes = machine->gpu.multiprocessors * machine->gpu.schedulers * TW_WARP;
    const double filling = (double)problem->pairs * words / lanes / 2;
    if (variant->predict == tw_edit_predict_warp) {
        double each = words / TW_WARP; /* no lane idles if a pair has a power of two of them */
        while (each < TW_MIN(filling, 4) && each < words)
            each *= 2;
        values[TW_EDIT_WORDS] = each;
        return;
    }
    const tw_edit_job *job = problem->job;
    values[TW_EDIT_WORDS] = TW_CLAMP(filling / 2, 1, 2);
    values[TW_EDIT_WARPS] = TW_CLAMP(filling / 2, 1, 2);
    values[TW_EDIT_ENDS] = tw_edit_has_two_ends(job) ? 2 : 1;
    values[TW_EDIT_BAND] = problem->divergence > 0 ? 100 * problem->divergence : 60;
}

const tw_operation tw_edit_operation = {
    .name = "edit",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"pairs", "rows", "columns", "planes"},
    .measure = measure,
    .test_cases = &tw_edit_test_cases,
    .exercises = &tw_edit_exercises,
    .revision = 2,
    .guess = guess,
};
