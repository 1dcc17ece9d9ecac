#include "pairs/variants.h"

/* `edges` are the most in a window, and `shares` the pieces of work for each warp. */
/* clang-format off */
#define CPU_ROWS(name, isa)                                                                        \
    {#name "-rings", TW_DEVICE_CPU, isa, {{0}},                                                    \
     tw_pairs_predict_cpu_rings, tw_pairs_run_cpu_rings},                                          \
    {#name "-lookup", TW_DEVICE_CPU, isa, {{0}},                                                   \
     tw_pairs_predict_cpu_lookup, tw_pairs_run_cpu_lookup},

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_pairs_predict_reference, tw_pairs_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    {"chords", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_pairs_predict_cpu_chords, tw_pairs_run_cpu_chords},
    {"cuda-rings", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"shares", {1, 4, 16, 64}}},
     tw_pairs_predict_gpu_rings, tw_pairs_run_gpu_rings},
    {"cuda-lookup", TW_DEVICE_CUDA, TW_ISA_PORTABLE,
     {{"shares", {1, 4, 16, 64}}, {"edges", {250, 1000}}},
     tw_pairs_predict_gpu_lookup, tw_pairs_run_gpu_lookup},
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_pairs_job *job = problem;
    sizes[0] = job->sides[0].catalogue.count;
    sizes[1] = job->same ? 0 : job->sides[1].catalogue.count;
    sizes[2] = job->edge_count - 1;
    sizes[3] = job->patches;
}

const tw_operation tw_pairs_operation = {
    .name = "pairs",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"points", "other_points", "bins", "patches"},
    .measure = measure,
    .test_cases = &tw_pairs_test_cases,
    .exercises = &tw_pairs_exercises,
    .revision = 2,
};
