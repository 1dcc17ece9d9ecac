/* Bad calls of tw_viterbi are refused by name, by every variant and in each kind of memory. */
#include <math.h>

#include "support.h"
#include "viterbi/sample.h"

/* Models of over 128 states in GPU memory are checked by other code. */
enum { FEW = 3, MANY = 130, SYMBOLS = 4, FEATURES = 2, STEPS = 90, SEQUENCES = 4 };

/* Every array holds 0.5, which is good as a probability, a score, a mean and a variance. */
static struct {
    double start[MANY], transitions[MANY * MANY], end[MANY], emissions[MANY * SYMBOLS];
    double means[MANY * FEATURES], variances[MANY * FEATURES], values[STEPS * MANY];
} numbers;
static int32_t symbols[STEPS];
static uint8_t bytes[STEPS];
static int64_t offsets[SEQUENCES + 1];
static tw_hmm_sample sample;

static void put(const void *array, tw_type type, size_t index, double value) {
    if (type == TW_FLOAT32)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

static void reset(int states, tw_type type, tw_observed kind) {
    static int32_t paths[STEPS];
    static double log_probabilities[SEQUENCES];
    static int64_t dead_ends[SEQUENCES];
    for (size_t i = 0; i < sizeof numbers / (type == TW_FLOAT32 ? 4 : 8); i++)
        put(&numbers, type, i, 0.5);
    memset(symbols, 0, sizeof symbols);
    memset(bytes, 0, sizeof bytes);
    memcpy(offsets, ARRAY(int64_t, (0, 20, 20, 70, STEPS)), sizeof offsets);
    const void *values = kind == TW_OBSERVED_SYMBOLS ? (void *)symbols
                         : kind == TW_OBSERVED_BYTES ? (void *)bytes
                                                     : numbers.values;
    sample = (tw_hmm_sample){
        {sizeof(tw_hmm), states, type, false, numbers.start, numbers.transitions, numbers.end,
         SYMBOLS, numbers.emissions, FEATURES, numbers.means, numbers.variances},
        {sizeof(tw_observations), kind, type, STEPS, values, {offsets, SEQUENCES}},
        TW_GRID_AUTO,
        paths,
        log_probabilities,
        dead_ends};
}

static void assert_named(const char *variant, tw_status status, const char *what,
                         const char *where) {
    const char *message = tw_message(context);
    if (status != TW_ERROR_ARGUMENT || !strstr(message, what) || !strstr(message, where))
        fail_msg("%s, %d states: status %d and '%s', for '%s' and '%s'",
                 variant ? variant : "as planned", sample.model.states, status, message, what,
                 where);
}

static void assert_refused_everywhere(const char *what, const char *where) {
    const tw_memory last = tw_get_info(context)->gpu_name ? TW_MEMORY_GPU : TW_MEMORY_HOST;
    for (tw_hmm_trial how = {.state_size = 4}; how.memory <= last; how.memory++) {
        int turn = 0;
        const char *name;
        do {
            name = force_next_variant("viterbi", &turn);
            const tw_status status = tw_try_hmm_sample(context, &sample, how);
            if (!name || status != TW_ERROR_UNSUPPORTED)
                assert_named(name, status, what, where);
        } while (name);
    }
}

static void assert_bad_number(const void *array, tw_type type, size_t index, double value,
                              const char *what, const char *where) {
    put(array, type, index, value);
    assert_refused_everywhere(what, where);
    put(array, type, index, 0.5);
}

static const double bad_probabilities[] = {NAN, -1e-30, INFINITY, -INFINITY};
static const double bad_scores[] = {NAN, TW_MAX_SCORE, INFINITY, -NAN};

static void bad_numbers_in_a_model_are_named(void **state) {
    for (int i = 0; i < 16; i++) {
        const int states = i & 4 ? MANY : FEW;
        const tw_type type = (i ^ i >> 2) & 1 ? TW_FLOAT32 : TW_FLOAT64;
        reset(states, type, TW_OBSERVED_SYMBOLS);
        sample.model.logs = i & 8;
        const double bad = (sample.model.logs ? bad_scores : bad_probabilities)[i % 4];
        assert_bad_number(numbers.start, type, 2, bad, "start", "[2]");
        assert_bad_number(numbers.end, type, 1, bad, "end", "[1]");
        assert_bad_number(numbers.transitions, type, 2 * states + 1, bad, "transitions", "[2][1]");
        assert_bad_number(numbers.transitions, type, states * states - 1, bad, "transitions",
                          states == FEW ? "[2][2]" : "[129][129]");
        /* No sequence has this symbol. */
        assert_bad_number(numbers.emissions, type, 2 * SYMBOLS + 3, bad, "emissions", "[2][3]");
    }
}

static void bad_gaussians_are_named(void **state) {
    static const double variances[] = {0, -1, NAN, INFINITY, 1e-301, 1e301};
    static const double unbounded[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const tw_type type = i & 1 ? TW_FLOAT32 : TW_FLOAT64;
        reset(i & 2 ? MANY : FEW, type, TW_OBSERVED_FEATURES);
        for (int v = 0; v < TW_COUNT(variances); v++)
            assert_bad_number(numbers.variances, type, 2 * FEATURES + 1, variances[v], "variances",
                              "[2][1]");
        for (int v = 0; v < TW_COUNT(unbounded); v++)
            assert_bad_number(numbers.means, type, 2 * FEATURES, unbounded[v], "means", "[2][0]");
        assert_bad_number(numbers.values, type, 57 * FEATURES + 1, NAN, "sequence 2", "step 37");
    }
}

static void the_first_bad_likelihood_or_score_is_named(void **state) {
    for (int i = 0; i < 16; i++) {
        const int states = i & 4 ? MANY : FEW;
        const tw_type type = (i ^ i >> 2) & 1 ? TW_FLOAT32 : TW_FLOAT64;
        reset(states, type, i & 8 ? TW_OBSERVED_SCORES : TW_OBSERVED_LIKELIHOODS);
        const double bad = (i & 8 ? bad_scores : bad_probabilities)[i % 4];
        put(numbers.values, type, STEPS * states - 1, bad);
        assert_refused_everywhere("sequence 3", "step 19");
        assert_bad_number(numbers.values, type, 57 * states + 1, bad, "sequence 2", "step 37");
        assert_bad_number(numbers.values, type, 0, bad, "sequence 0", "step 0");
    }
}

static void the_first_unknown_symbol_is_named(void **state) {
    static const int32_t unknown[] = {SYMBOLS, -2, 255, INT32_MAX, INT32_MIN, 256};
    for (int i = 0; i < 2 * TW_COUNT(unknown); i++) {
        reset(i % 2 ? MANY : FEW, TW_FLOAT64, TW_OBSERVED_SYMBOLS);
        symbols[STEPS - 1] = unknown[i / 2];
        assert_refused_everywhere("sequence 3", "step 19");
        symbols[57] = symbols[69] = unknown[i / 2];
        assert_refused_everywhere("sequence 2", "step 37");
    }
    for (int i = 0; i < 4; i++) {
        reset(i % 2 ? MANY : FEW, TW_FLOAT64, TW_OBSERVED_BYTES);
        bytes[20] = i / 2 ? 254 : SYMBOLS;
        assert_refused_everywhere("sequence 2", "step 0");
    }
}

static void a_dead_end_hides_no_bad_observation(void **state) {
    reset(FEW, TW_FLOAT64, TW_OBSERVED_LIKELIHOODS);
    memset(&numbers.values[22 * FEW], 0, FEW * sizeof(double));
    assert_bad_number(numbers.values, TW_FLOAT64, 57 * FEW, NAN, "sequence 2", "step 37");
    reset(MANY, TW_FLOAT64, TW_OBSERVED_SYMBOLS);
    memset(numbers.start, 0, sizeof numbers.start);
    symbols[57] = SYMBOLS;
    assert_refused_everywhere("sequence 2", "step 37");
}

static void bad_offsets_are_refused_in_any_memory(void **state) {
    static const int64_t faults[][2] = {
        {0, 1}, {0, -1}, {2, 19}, {1, INT64_MIN}, {3, INT64_MAX}, {4, STEPS - 1}, {4, STEPS + 1}};
    for (int i = 0; i < TW_COUNT(faults); i++) {
        reset(FEW, TW_FLOAT64, TW_OBSERVED_SCORES);
        offsets[faults[i][0]] = faults[i][1];
        assert_refused_everywhere("offset", "");
    }
}

/* Makes one change to a good call, which is refused before any array is read. */
#define ASSERT_CALL(kind, change, status, words)                                                   \
    do {                                                                                           \
        reset(FEW, TW_FLOAT64, TW_OBSERVED_##kind);                                                \
        tw_memory memory = TW_MEMORY_HOST;                                                         \
        tw_hmm *model = &sample.model;                                                             \
        tw_observations *seen = &sample.observations;                                              \
        tw_viterbi_options options = TW_VITERBI_OPTIONS_INIT;                                      \
        tw_viterbi_results *results =                                                              \
            &(tw_viterbi_results){sizeof *results, sample.paths, 4, NULL, NULL};                   \
        assert_ok(tw_viterbi(context, memory, model, seen, &options, results));                    \
        (change);                                                                                  \
        assert_refused(tw_viterbi(context, memory, model, seen, &options, results),                \
                       TW_ERROR_##status, words);                                                  \
    } while (0)

static void bad_calls_are_refused(void **state) {
    ASSERT_CALL(SYMBOLS, memory = 2, ARGUMENT, "memory");
    ASSERT_CALL(SYMBOLS, model = NULL, ARGUMENT, "model");
    ASSERT_CALL(SYMBOLS, seen = NULL, ARGUMENT, "observations");
    ASSERT_CALL(SYMBOLS, results = NULL, ARGUMENT, "results");
    ASSERT_CALL(SYMBOLS, model->size = 0, ARGUMENT, "INIT");
    ASSERT_CALL(SYMBOLS, seen->size = 0, ARGUMENT, "INIT");
    ASSERT_CALL(SYMBOLS, options.size = 0, ARGUMENT, "INIT");
    ASSERT_CALL(SYMBOLS, results->size = 0, ARGUMENT, "INIT");

    ASSERT_CALL(SYMBOLS, model->states = 0, ARGUMENT, "states");
    ASSERT_CALL(SYMBOLS, model->states = TW_MAX_STATES + 1, LIMIT, "states");
    ASSERT_CALL(SYMBOLS, model->type = TW_INT32, ARGUMENT, "type");
    ASSERT_CALL(SYMBOLS, model->transitions = NULL, ARGUMENT, "transitions");
    ASSERT_CALL(SYMBOLS, model->emissions = NULL, ARGUMENT, "emissions");
    ASSERT_CALL(BYTES, model->symbols = 0, ARGUMENT, "symbols");
    ASSERT_CALL(SYMBOLS, model->symbols = TW_MAX_SYMBOLS + 1, LIMIT, "symbols");
    ASSERT_CALL(FEATURES, model->features = 0, ARGUMENT, "features");
    ASSERT_CALL(FEATURES, model->features = TW_MAX_FEATURES + 1, LIMIT, "features");
    ASSERT_CALL(FEATURES, model->means = NULL, ARGUMENT, "means");
    ASSERT_CALL(FEATURES, model->variances = NULL, ARGUMENT, "variances");
}

static void bad_observations_and_results_are_refused(void **state) {
    ASSERT_CALL(SYMBOLS, seen->kind = 5, ARGUMENT, "kind");
    ASSERT_CALL(SCORES, seen->type = TW_INT64, ARGUMENT, "type");
    ASSERT_CALL(SCORES, seen->values = NULL, ARGUMENT, "NULL");
    ASSERT_CALL(SYMBOLS, seen->steps = -1, ARGUMENT, "steps");
    ASSERT_CALL(SYMBOLS, seen->steps = (INT64_C(1) << 40) + 1, LIMIT, "steps");
    ASSERT_CALL(SYMBOLS, seen->sequences.offsets = NULL, ARGUMENT, "offsets");
    ASSERT_CALL(SYMBOLS, seen->sequences.count = -1, ARGUMENT, "sequences");

    ASSERT_CALL(SYMBOLS, options.grid = 3, ARGUMENT, "grid");
    ASSERT_CALL(SYMBOLS, results->state_size = 3, ARGUMENT, "state");
    ASSERT_CALL(SYMBOLS, results->state_size = 8, ARGUMENT, "state");
    ASSERT_CALL(SYMBOLS, (results->state_size = 1, model->states = 257), ARGUMENT, "state");
    ASSERT_CALL(SYMBOLS, results->paths = symbols, ARGUMENT, "paths overlap the observations");
    ASSERT_CALL(SCORES, results->paths = &numbers.values[STEPS * FEW - 1], ARGUMENT, "overlap");
    ASSERT_CALL(SYMBOLS, results->dead_ends = offsets + SEQUENCES, ARGUMENT, "overlap the offsets");
    const tw_viterbi_results nothing = TW_VITERBI_RESULTS_INIT;
    assert_int_equal(
        tw_viterbi(NULL, TW_MEMORY_HOST, &sample.model, &sample.observations, NULL, &nothing),
        TW_ERROR_ARGUMENT);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_numbers_in_a_model_are_named),
        cmocka_unit_test(bad_gaussians_are_named),
        cmocka_unit_test(the_first_bad_likelihood_or_score_is_named),
        cmocka_unit_test(the_first_unknown_symbol_is_named),
        cmocka_unit_test(a_dead_end_hides_no_bad_observation),
        cmocka_unit_test(bad_offsets_are_refused_in_any_memory),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test(bad_observations_and_results_are_refused),
    };
    open_context(argc > 1 ? argv[1] : "cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
