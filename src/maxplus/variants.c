#include "maxplus/variants.h"

#include <math.h>

/* clang-format off */
#define CPU_ROWS(name, isa)                                                                        \
    {#name "-tiles", TW_DEVICE_CPU, isa, {{0}}, tw_maxplus_predict_tiles, tw_maxplus_run_tiles},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_maxplus_predict_reference, tw_maxplus_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    {"cuda-global", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_maxplus_predict_global, tw_maxplus_run_global},
    {"cuda-shared", TW_DEVICE_CUDA, TW_ISA_PORTABLE,
     {{"rows", {16, 64, 128}}, {"blocks", {1, 2, 3, 4}}},
     tw_maxplus_predict_shared, tw_maxplus_run_shared},
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_maxplus_job *job = problem;
    sizes[0] = job->rows;
    sizes[1] = job->columns;
    sizes[2] = job->depth;
    sizes[3] = tw_type_size(job->type);
}

/* Tall tiles pay once there are several for each multiprocessor. */
static void guess(const tw_machine *machine, const tw_variant *variant, const void *problem,
                  double values[TW_MAX_PARAMETERS]) {
    if (variant->run != tw_maxplus_run_shared)
        return;
    const tw_maxplus_job *job = problem;
    const double sums = (double)job->rows * (double)job->columns * (double)job->depth;
    values[0] = TW_MIN(sums / machine->gpu.multiprocessors / 4e4, (double)job->rows);
    values[1] = values[0] > 64 ? 2 : 3;
}

const tw_operation tw_maxplus_operation = {
    .name = "maxplus",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"rows", "columns", "depth", "item_bytes"},
    .measure = measure,
    .test_cases = &tw_maxplus_test_cases,
    .exercises = &tw_maxplus_exercises,
    .revision = 2,
    .guess = guess,
};

tw_plan tw_maxplus_gpu_plan(const tw_machine *machine, const tw_maxplus_job *job, bool shared) {
    const tw_variant *variant = variants;
    while (variant->run != (shared ? tw_maxplus_run_shared : tw_maxplus_run_global))
        variant++;
    tw_plan best = {.cost.seconds = INFINITY};
    tw_setting setting = tw_first_setting(variant);
    do {
        const tw_cost cost = variant->predict(machine, variant->isa, job, &setting);
        if (cost.seconds < best.cost.seconds)
            best = (tw_plan){variant, setting, cost};
    } while (tw_next_setting(variant, &setting));
    return best;
}
