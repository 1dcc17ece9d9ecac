/* The self-test's cases for Viterbi decoding. */
#include <stdlib.h>

#include "core/random.h"
#include "primitive/trial.h"
#include "viterbi/sample.h"
#include "viterbi/variants.h"

/* Each pair of a topology and a texture comes once with few states and once with more. The lengths
 * of the lists share no factor with the counts of those, nor with each other. */
enum { PAIRS = TW_TOPOLOGIES * TW_TEXTURES, CELLS = 250000 };

static void *create(int index, uint64_t seed) {
    static const int few_states[] = {2, 3, 8, 1, 4, 5, 2, 7, 8};
    static const int more_states[] = {9, 16, 17, 129, 32, 33, 12, 64, 65, 24, 128, 47, 140};
    static const tw_observed kinds[] = {
        TW_OBSERVED_SYMBOLS, TW_OBSERVED_SCORES, TW_OBSERVED_BYTES,      TW_OBSERVED_FEATURES,
        TW_OBSERVED_SCORES,  TW_OBSERVED_BYTES,  TW_OBSERVED_LIKELIHOODS};
    static const int batches[] = {1, 1, 1, 2, 5, 9, 37};
    static const int lengths[] = {17, 40, 64, 65, 100, 160, 257, 300};
    uint64_t random = seed + 1000003 * (uint64_t)index;
    tw_hmm_recipe recipe = {
        .states = index < PAIRS ? few_states[index % TW_COUNT(few_states)]
                                : more_states[index % TW_COUNT(more_states)],
        .topology = index % TW_TOPOLOGIES,
        .texture = index / TW_TOPOLOGIES % TW_TEXTURES,
        .kind = kinds[index % TW_COUNT(kinds)],
    };
    /* Within a budget of cells, but never so short as to be one piece. */
    const int steps = TW_MIN(CELLS / (recipe.states * recipe.states), 1500);
    const int sequences = batches[tw_random_below(&random, TW_COUNT(batches))];
    const int longest = lengths[tw_random_below(&random, TW_COUNT(lengths))];
    recipe.sequences = TW_MIN(sequences, 2 + steps / 20);
    recipe.longest = TW_MIN(longest, 35 + steps / recipe.sequences);
    recipe.seed = tw_random(&random);
    tw_hmm_sample *sample = tw_draw_hmm_sample(recipe);
    if (sample && tw_solve_hmm_sample(sample))
        return sample;
    free(sample);
    return NULL;
}

static tw_status check(tw_context *context, const void *test_case, const tw_variant *variant,
                       int round) {
    const tw_trial placing = tw_trial_begin(context, variant, round);
    uint64_t random = (uint64_t)round;
    const int left_out = tw_random_below(&random, 12);
    tw_hmm_trial how = {.memory = placing.memory,
                        .misaligned = placing.misaligned,
                        .state_size = (size_t)1 << tw_random_below(&random, 3),
                        .without_paths = left_out == 0,
                        .without_log_probabilities = left_out == 1,
                        .without_dead_ends = left_out == 2};
    if (!tw_random_below(&random, 4))
        how.memory_budget = UINT64_C(1024) << 2 * tw_random_below(&random, 6);
    const tw_status status = tw_try_hmm_sample(context, test_case, how);
    const bool refused = status == TW_ERROR_UNSUPPORTED ||
                         (status == TW_ERROR_LIMIT && variant->device == TW_DEVICE_CUDA);
    if (!refused || !how.memory_budget)
        return status;
    /* The round does not advance on a refusal, so this budget would meet every later case. */
    how.memory_budget = 0;
    return tw_try_hmm_sample(context, test_case, how);
}

const tw_test_cases tw_viterbi_test_cases = {2 * PAIRS, create, check, free};
