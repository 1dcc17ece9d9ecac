#include "viterbi/variants.h"

/* clang-format off */
static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_viterbi_predict_reference, tw_viterbi_run_reference},
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_viterbi_job *job = problem;
    sizes[0] = job->count;
    sizes[1] = tw_all_steps(job);
    sizes[2] = job->scores.states;
    sizes[3] = (int64_t)job->allowed;
}

#define OPERATION(count)                                                                           \
    .name = "viterbi", .variants = variants, .variant_count = (count),                             \
    .dimensions = {"sequences", "steps", "states", "transitions"}, .measure = measure

const tw_operation tw_viterbi_operation = {OPERATION(TW_COUNT(variants)),
                                           .test_cases = &tw_viterbi_test_cases};
const tw_operation tw_viterbi_reference = {OPERATION(1)};
