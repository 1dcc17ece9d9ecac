#include "search/variants.h"

#include <math.h>

/* clang-format off */
#define SWEEP_ROW(name, isa)                                                                       \
    {#name "-sweep", TW_DEVICE_CPU, isa, {{0}}, tw_search_predict_sweep, tw_search_run_sweep_##name},

#define SEEDS {{"seed", {4, 6, 8, 10, 12, 16, 24}}}

enum { SIEVES = 2 }; /* they come last */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_search_predict_reference, tw_search_run_reference},
    TW_FOR_EACH_ISA(SWEEP_ROW)
    {"pairs", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}}, tw_search_predict_pairs, tw_search_run_pairs},
    {"cuda-sweep", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_search_predict_cuda_sweep, tw_search_run_cuda_sweep},
    {"cuda-pairs", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},
     tw_search_predict_cuda_pairs, tw_search_run_pairs},
    {"sieve", TW_DEVICE_CPU, TW_ISA_PORTABLE, SEEDS, tw_search_predict_sieve, tw_search_run_sieve},
    {"cuda-sieve", TW_DEVICE_CUDA, TW_ISA_PORTABLE, SEEDS,
     tw_search_predict_cuda_sieve, tw_search_run_sieve},
};
/* clang-format on */

static void measure(const void *untyped, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_search_problem *problem = untyped;
    sizes[0] = problem->count;
    sizes[1] = problem->job->targets.count;
    sizes[2] = llround(problem->rows);
    sizes[3] = problem->job->targets.total / problem->job->targets.count;
}

/* The longest seeds that reach the limit, or a near hit if they are ranked. */
static void guess_seed(const tw_machine *machine, const tw_variant *variant, const void *untyped,
                       double values[TW_MAX_PARAMETERS]) {
    (void)machine;
    const tw_search_problem *problem = untyped;
    const bool ranked = tw_search_is_ranked(&problem->job->sink);
    const double reach = ranked ? TW_MIN(problem->bound, 0.06 * problem->rows + 1) : problem->bound;
    const int *seed = variant->parameters->values;
    while (seed[1] && seed[1] * (reach + 1) <= problem->rows)
        seed++;
    values[0] = *seed;
}

const tw_operation tw_search_operation = {
    .name = "search",
    .variants = variants,
    .variant_count = TW_COUNT(variants),
    .dimensions = {"patterns", "targets", "rows", "columns"},
    .measure = measure,
    .test_cases = &tw_search_test_cases,
    .exercises = &tw_search_exercises,
    .revision = 2,
    .guess = guess_seed,
};

tw_plan tw_search_plan_unsieved(const tw_search_problem *problem, tw_device device) {
    return tw_best_plan_among(problem->job->context, &tw_search_operation,
                              TW_COUNT(variants) - SIEVES, device, problem);
}
