/* What becomes of the sequences that a fast variant of Viterbi decoding leaves undecided: the right
 * answer, by the cheapest step that can give it. */
#include <math.h>

#include "core/common.h"
#include "hmm_trials.h"
#include "support.h"

/* A model that goes from left to right, and must start in its first state and end in its last. */
enum { STATES = 130, STEPS = 4 * STATES };

static double start[STATES], end[STATES], transitions[STATES][STATES], scores[STEPS][STATES];
static int32_t path[STEPS];
static int64_t dead_end;
static double log_probability;

/* The best path spends four steps in each state, and scores 0. */
static void reset(void) {
    for (int state = 0; state < STATES; state++) {
        start[state] = state == 0 ? 0 : -INFINITY;
        end[state] = state == STATES - 1 ? 0 : -INFINITY;
        for (int to = 0; to < STATES; to++)
            transitions[state][to] = to == state || to == state + 1 ? 0 : -INFINITY;
        for (int step = 0; step < STEPS; step++)
            scores[step][state] = state == step / 4 ? 0 : -1;
    }
}

static tw_status decode(int64_t steps, tw_grid grid, uint64_t budget) {
    const tw_hmm model = {sizeof model,   STATES,      TW_FLOAT64, .logs = true,
                          .start = start, transitions, end};
    const tw_observations seen = {sizeof seen, TW_OBSERVED_SCORES, TW_FLOAT64, steps,
                                  .values = scores};
    const tw_viterbi_options options = {sizeof options, grid, budget};
    const tw_viterbi_results results = {sizeof results, path, 4, &log_probability, &dead_end};
    /* Blocks hold so many states only in int32. */
    const char *variant = !on_gpu()                ? "portable-rows:piece=1024"
                          : grid == TW_GRID_COARSE ? "cuda-block:piece=1024"
                                                   : "cuda-sparse:piece=1024";
    assert_ok(tw_force_variant(context, "viterbi", variant));
    return tw_viterbi(context, TW_MEMORY_HOST, &model, &seen, &options, &results);
}

static bool took_step(const char *name) {
    const tw_step *step;
    for (int i = 0; (step = tw_get_step(context, i)); i++)
        if (strncmp(step->name, name, strlen(name)) == 0)
            return true;
    return false;
}

static void assert_best_path(void) {
    for (int step = 0; step < STEPS; step++)
        assert_int_equal(path[step], step / 4);
    assert_true(log_probability == 0 && dead_end == -1);
}

static void assert_dead_end(int64_t steps, int64_t expected) {
    assert_int_equal(decode(steps, TW_GRID_FINE, 0), TW_NO_PATH);
    assert_int_equal(dead_end, expected);
    assert_true(log_probability == -INFINITY && path[0] == -1 && path[steps - 1] == -1);
    assert_false(took_step("reference"));
}

static void dead_ends_need_no_reference(void **state) {
    reset();
    assert_dead_end(STATES - 1, STATES - 1);
    /* The only state left at step 300 cannot be followed by the only one at step 301. */
    for (int other = 0; other < STATES; other++) {
        scores[300][other] = other == 127 ? 0 : -INFINITY;
        scores[301][other] = other == 126 ? 0 : -1e9;
    }
    assert_dead_end(STEPS, 301);
    scores[0][0] = -INFINITY;
    assert_dead_end(STEPS, 0);
}

/* A state that cannot be reached yet leaves the best path that far behind. */
static void decode_with_lure(double lead, tw_grid grid, uint64_t budget) {
    reset();
    scores[2][STATES - 1] = lead;
    assert_ok(decode(STEPS, grid, budget));
    assert_best_path();
}

static void float64_takes_what_int32_cannot(void **state) {
    decode_with_lure(5000, TW_GRID_COARSE, 0);
    assert_false(took_step("reference"));
    /* This budget holds the whole trellis in int32 alone. */
    decode_with_lure(5000, TW_GRID_COARSE, UINT64_C(6) * STATES * STEPS);
    assert_false(took_step("reference"));
}

static void the_reference_takes_what_float64_cannot(void **state) {
    static const uint64_t budgets[] = {0, UINT64_MAX};
    for (int i = 0; i < TW_COUNT(budgets); i++) {
        decode_with_lure(1e8, TW_GRID_FINE, budgets[i]);
        assert_true(took_step("reference"));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dead_ends_need_no_reference),
        cmocka_unit_test(float64_takes_what_int32_cannot),
        cmocka_unit_test(the_reference_takes_what_float64_cannot),
    };
    open_context(argc > 1 ? argv[1] : "cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
