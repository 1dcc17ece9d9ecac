/* Every variant of Viterbi decoding against its reference, on inputs too large for the self-test.
 */
#include "hmm_definition.h"
#include "hmm_trials.h"
#include "support.h"

/* The first sample, from the recipe's seed on, in which most steps are on a path. */
static tw_hmm_sample *draw_decodable(tw_hmm_recipe recipe) {
    for (;; recipe.seed++) {
        tw_hmm_sample *sample = draw_solved(recipe);
        int64_t decoded = 0;
        for (int64_t step = 0; step < sample->observations.steps; step++)
            decoded += sample->paths[step] >= 0;
        if (2 * decoded > sample->observations.steps)
            return sample;
        free(sample);
    }
}

static void assert_recipes(const tw_hmm_recipe *recipes, int count) {
    for (int i = 0; i < count; i++) {
        tw_hmm_sample *sample = draw_decodable(recipes[i]);
        assert_everywhere(sample);
        free(sample);
    }
}

#define RECIPE(states, topology, texture, kind, sequences, longest)                                \
    {                                                                                              \
        states, TW_TOPOLOGY_##topology, TW_TEXTURE_##texture, TW_OBSERVED_##kind, sequences,       \
            longest, __COUNTER__                                                                   \
    }

static void long_sequences_need_not_merge(void **state) {
    static const tw_hmm_recipe recipes[] = {
        RECIPE(2, IDENTITY, PLAIN, BYTES, 1, LONG),
        RECIPE(4, BLOCKS, COMEBACK, SYMBOLS, 1, LONG + 1),
        RECIPE(3, PERIODIC, TIES, SCORES, 1, LONG + 15),
        RECIPE(8, LEFT_TO_RIGHT, PLAIN, BYTES, 1, LONG),
        RECIPE(2, DENSE, SYMMETRIC, BYTES, 1, LONG + 17),
        RECIPE(7, DENSE, SYMMETRIC, SYMBOLS, 1, LONG),
        RECIPE(12, BLOCKS, PLAIN, SYMBOLS, 1, LONG),
        RECIPE(5, DENSE, HUGE, SYMBOLS, 1, LONG), /* whose sums outgrow 64 bits */
        RECIPE(8, DENSE, PLAIN, BYTES, 1, 3 * LONG),
        RECIPE(40, PERIODIC, PLAIN, FEATURES, 3, 1100),
        RECIPE(33, DENSE, SYMMETRIC, SYMBOLS, 2, 2000),
        RECIPE(150, LEFT_TO_RIGHT, PLAIN, SCORES, 1, 600)};
    assert_recipes(recipes, TW_COUNT(recipes));
}

static void large_models_and_batches_match_the_reference(void **state) {
    static const tw_hmm_recipe recipes[] = {
        RECIPE(256, DENSE, TIES, BYTES, 3, 35),      RECIPE(257, HOLES, GAPS, SCORES, 2, 35),
        RECIPE(300, DENSE, PLAIN, FEATURES, 70, 3),  RECIPE(361, BANDED, MASKS, SYMBOLS, 2, 40),
        RECIPE(515, HUB, PLAIN, LIKELIHOODS, 3, 20), RECIPE(700, BLOCKS, COMEBACK, SCORES, 1, 18),
        RECIPE(1025, BANDED, TIES, SCORES, 2, 6),    RECIPE(1500, DENSE, OFFSET, SCORES, 1, 5),
        RECIPE(2, DENSE, PLAIN, BYTES, 3000, 40),    RECIPE(6, HOLES, GAPS, SYMBOLS, 700, 70),
        RECIPE(16, HUB, TIES, FEATURES, 500, 34),    RECIPE(64, DENSE, PLAIN, SCORES, 260, 18),
        RECIPE(130, DENSE, PLAIN, SYMBOLS, 135, 5)};
    assert_recipes(recipes, TW_COUNT(recipes));
}

/* On the coarse grid, since some kernels hold only narrow numbers. */
static void models_at_the_edges_of_blocks_match_the_reference(void **state) {
    static const int states[] = {96, 97, 160, 161, 192, 193, 255, 256};
    for (int i = 0; i < TW_COUNT(states); i++) {
        tw_hmm_recipe recipe = RECIPE(states[i], DENSE, PLAIN, SCORES, 2, 20);
        tw_hmm_sample *sample;
        while ((sample = draw_decodable(recipe))->grid != TW_GRID_COARSE) {
            free(sample);
            recipe.seed++;
        }
        assert_true(decodes(on_gpu() ? "cuda-block" : NULL, TW_MEMORY_HOST, sample, 0));
        free(sample);
    }
}

/* Sequences of so many lengths that the GPU's products are halved anew as they end. */
static void a_ragged_batch_of_a_large_model_matches_the_cpu(void **state) {
    enum { STATES = 1500, COUNT = 900, LONGEST = 9 };
    if (!on_gpu())
        skip();
    int64_t offsets[COUNT + 1] = {0};
    for (int i = 0; i < COUNT; i++)
        offsets[i + 1] = offsets[i] + 1 + (int64_t)(hash(i) % LONGEST);
    const int64_t steps = offsets[COUNT];
    float *scores = allocate((size_t)steps * STATES * sizeof *scores);
    for (int64_t i = 0; i < steps * STATES; i++)
        scores[i] = -(float)(hash(i) % 100000) / 9000;
    const tw_hmm model = {sizeof model, STATES, TW_FLOAT32, true, .transitions = scores + 7};
    const tw_observations seen = {sizeof seen, TW_OBSERVED_SCORES, TW_FLOAT32, steps,
                                  scores,      {offsets, COUNT}};
    tw_context *const contexts[] = {context, tw_create()};
    assert_ok(tw_force_variant(contexts[0], "viterbi", "cuda-product"));
    assert_ok(tw_set_device(contexts[1], TW_DEVICE_CPU, 0));
    static int32_t paths[2][COUNT * LONGEST];
    double totals[2][COUNT];
    for (int i = 0; i < 2; i++) {
        const tw_viterbi_results results = {sizeof results, paths[i], sizeof **paths, totals[i],
                                            NULL};
        assert_ok(tw_viterbi(contexts[i], TW_MEMORY_HOST, &model, &seen, NULL, &results));
    }
    assert_memory_equal(paths[0], paths[1], sizeof *paths);
    assert_memory_equal(totals[0], totals[1], sizeof *totals);
    tw_destroy(contexts[1]);
    free(scores);
}

static void a_budget_changes_no_result(void **state) {
    static const uint64_t budgets[] = {1, 20000, 150000, 1 << 20};
    static const tw_hmm_recipe recipes[] = {
        RECIPE(8, DENSE, PLAIN, BYTES, 1, LONG), RECIPE(3, IDENTITY, COMEBACK, SYMBOLS, 4, 3000),
        RECIPE(40, BANDED, PLAIN, SCORES, 9, 700), RECIPE(140, HUB, GAPS, SYMBOLS, 1, 300)};
    for (int i = 0; i < TW_COUNT(recipes); i++) {
        tw_hmm_sample *sample = draw_decodable(recipes[i]);
        int taken = 0;
        for (int b = 0; b < TW_COUNT(budgets); b++)
            taken += count_decodings(sample, budgets[b]);
        assert_true(taken > 0);
        free(sample);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_sequences_need_not_merge),
        cmocka_unit_test(large_models_and_batches_match_the_reference),
        cmocka_unit_test(models_at_the_edges_of_blocks_match_the_reference),
        cmocka_unit_test(a_ragged_batch_of_a_large_model_matches_the_cpu),
        cmocka_unit_test(a_budget_changes_no_result),
    };
    open_context(argc > 1 ? argv[1] : "cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
