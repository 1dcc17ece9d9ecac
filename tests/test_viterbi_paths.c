/* Every variant of Viterbi decoding, on answers that are known without its reference. */
#include <float.h>
#include <math.h>

#include "hmm_definition.h"
#include "hmm_trials.h"
#include "support.h"
#include "viterbi/log.h"

#define DOUBLES(...) ((double[]){__VA_ARGS__})

/* ---- Every path ---- */

enum { MOST_ENUMERATED = 8 };

/* The first step turns fastest, so of tied paths the one that the rule picks comes first. */
static bool next_path(int32_t *path, int64_t length, int states) {
    for (int64_t t = 0; t < length; t++) {
        if (++path[t] < states)
            return true;
        path[t] = 0;
    }
    return false;
}

/* Returns whether the sequence has a path. */
static bool assert_best_of_all_paths(const tw_hmm_sample *sample, int64_t sequence) {
    const span steps = sequence_span(sample, sequence);
    int32_t path[MOST_ENUMERATED] = {0};
    int32_t best_path[MOST_ENUMERATED] = {0};
    path_score best = score_path(sample, steps, path);
    while (next_path(path, steps.length, sample->model.states)) {
        const path_score score = score_path(sample, steps, path);
        if (score.dead_end < 0 ? best.dead_end >= 0 || score.rounded > best.rounded
                               : best.dead_end >= 0 && score.dead_end > best.dead_end) {
            best = score;
            memcpy(best_path, path, sizeof path);
        }
    }
    assert_int_equal(sample->dead_ends[sequence], best.dead_end);
    if (best.dead_end < 0)
        assert_memory_equal(sample->paths + steps.first, best_path, steps.length * sizeof *path);
    return best.dead_end < 0;
}

static void small_cases_give_the_best_of_all_paths(void **state) {
    static const int shapes[][2] = {{1, 3}, {2, MOST_ENUMERATED}, {3, 5}, {4, 4}, {5, 4}, {9, 3},
                                    {2, 4}};
    int with_path = 0;
    int without = 0;
    for (int i = 0; i < TW_TOPOLOGIES * TW_TEXTURES * 5; i++) {
        const int *shape = shapes[i % TW_COUNT(shapes)];
        tw_hmm_sample *sample = draw_solved(
            (tw_hmm_recipe){shape[0], i % TW_TOPOLOGIES, i / TW_TOPOLOGIES % TW_TEXTURES,
                            i / (TW_TOPOLOGIES * TW_TEXTURES), 1 + i % 3, shape[1], hash(i)});
        for (int64_t s = 0; s < tw_sample_sequences(sample); s++)
            ++*(assert_best_of_all_paths(sample, s) ? &with_path : &without);
        assert_everywhere(sample);
        free(sample);
    }
    assert_true(with_path > 500 && without > 30);
}

/* ---- Answers worked out by hand ---- */

/* An unsolved sample of scores in float64, with room for its answer. Free it. */
static tw_hmm_sample *new_sample(int states, const double *transitions, int64_t steps,
                                 const double *scores, tw_segments sequences) {
    const size_t count = (size_t)TW_MAX(sequences.count, 1);
    tw_hmm_sample *sample = allocate(sizeof *sample + 8 * (2 * count + (size_t)steps));
    int64_t *room = (int64_t *)(sample + 1);
    *sample = (tw_hmm_sample){
        .model = {sizeof(tw_hmm), states, TW_FLOAT64, .logs = true, .transitions = transitions},
        .observations = {sizeof(tw_observations), TW_OBSERVED_SCORES, TW_FLOAT64, steps, scores,
                         sequences},
        .dead_ends = room,
        .log_probabilities = (double *)(room + count),
        .paths = (int32_t *)(room + 2 * count)};
    return sample;
}

static const tw_segments whole = {NULL, 0};

static void assert_paths(const tw_hmm_sample *sample, const int32_t *paths) {
    solve(sample);
    assert_memory_equal(sample->paths, paths, sample->observations.steps * sizeof *paths);
    assert_everywhere(sample);
}

static void the_doctor_of_the_textbook_finds_the_fever(void **state) {
    tw_hmm_sample *sample = new_sample(2, DOUBLES(0.7, 0.3, 0.4, 0.6), 3, NULL, whole);
    sample->model.logs = false;
    sample->model.start = DOUBLES(0.6, 0.4);
    sample->model.symbols = 3;
    sample->model.emissions = DOUBLES(0.5, 0.4, 0.1, 0.1, 0.3, 0.6);
    sample->observations.kind = TW_OBSERVED_SYMBOLS;
    sample->observations.values = ARRAY(int32_t, (0, 1, 2));
    assert_paths(sample, ARRAY(int32_t, (0, 0, 1)));
    assert_true(fabs(sample->log_probabilities[0] - log(0.01512)) < 1e-14);
    free(sample);
}

static void end_scores_decide_the_last_state(void **state) {
    tw_hmm_sample *sample =
        new_sample(2, DOUBLES(0, 0, 0, 0), 2, DOUBLES(0.8, 0.2, 0.1, 0.9), whole);
    assert_paths(sample, ARRAY(int32_t, (0, 1)));
    sample->model.end = DOUBLES(0, -INFINITY);
    assert_paths(sample, ARRAY(int32_t, (0, 0)));
    assert_true(fabs(sample->log_probabilities[0] - 0.9) < 1e-15);
    free(sample);
}

/* Changing state would gain more than it costs, if the cost were only a number. */
static void every_way_to_forbid_gives_the_same_path(void **state) {
    const double ways[] = {-INFINITY, -1e9, -FLT_MAX, -DBL_MAX, nextafter(-1e9, 0)};
    double transitions[4] = {0};
    tw_hmm_sample *sample =
        new_sample(2, transitions, 3, DOUBLES(9e8, -9e8, -9e8, 9e8, 0, 1), whole);
    for (int i = 0; i < 2 * TW_COUNT(ways); i++) {
        const bool forbidden = ways[i / 2] <= -1e9;
        transitions[1] = transitions[2] = ways[i / 2];
        sample->grid = i % 2 ? TW_GRID_COARSE : TW_GRID_FINE;
        assert_paths(sample, ARRAY(int32_t, (forbidden, 1, 1)));
        assert_true(!forbidden || sample->log_probabilities[0] == 1);
    }
    free(sample);
}

static void scores_are_rounded_to_even_units_of_the_grid(void **state) {
    static const int64_t offsets[] = {0, 1, 2, 3, 4, 5};
    static const double halves[] = {0, 1, 0, 1.01, 3, 5, -1, 0, 2, 3};
    double scores[TW_COUNT(halves)] = {0};
    tw_hmm_sample *sample =
        new_sample(2, DOUBLES(0, 0, 0, 0), 5, scores, (tw_segments){offsets, 5});
    for (sample->grid = TW_GRID_AUTO; sample->grid <= TW_GRID_COARSE; sample->grid++) {
        for (int i = 0; i < TW_COUNT(halves); i++)
            scores[i] = ldexp(halves[i], sample->grid == TW_GRID_COARSE ? -21 : -33);
        assert_paths(sample, ARRAY(int32_t, (0, 1, 0, 0, 1)));
        assert_true(sample->log_probabilities[2] == scores[4]); /* which is not rounded */
    }
    free(sample);
}

static void sequences_without_a_path_leave_the_others_decoded(void **state) {
    static const int64_t offsets[] = {0, 2, 2, 6, 7, 8, 11};
    tw_hmm_sample *sample = new_sample(2, DOUBLES(1, 1, 0, 1), 11, NULL, (tw_segments){offsets, 6});
    sample->model.logs = false;
    sample->model.start = DOUBLES(1, 0);
    sample->model.end = DOUBLES(0, 1);
    sample->model.symbols = 2;
    sample->model.emissions = DOUBLES(1, 0, 0, 1);
    sample->observations.kind = TW_OBSERVED_BYTES;
    sample->observations.values = ARRAY(uint8_t, (0, 1, 0, 1, 1, 0, 1, 0, 0, 255, 255));
    assert_paths(sample, ARRAY(int32_t, (0, 1, -1, -1, -1, -1, -1, -1, 0, 0, 1)));
    assert_memory_equal(sample->dead_ends, ARRAY(int64_t, (-1, -1, 3, 0, 1, -1)), 6 * 8);
    const tw_viterbi_results nothing = TW_VITERBI_RESULTS_INIT;
    assert_refused(
        tw_viterbi(context, TW_MEMORY_HOST, &sample->model, &sample->observations, NULL, &nothing),
        TW_NO_PATH, "sequence 2");
    assert_non_null(strstr(tw_message(context), "step 3"));
    free(sample);
}

static void a_few_words_of_a_large_vocabulary_are_decoded(void **state) {
    enum { WORDS = 1000 };
    static double emissions[2][WORDS];
    for (int word = 0; word < WORDS; word++)
        emissions[word % 2][word] = word + 1;
    tw_hmm_sample *sample = new_sample(2, DOUBLES(0, 0, 0, 0), 5, NULL, whole);
    sample->model.symbols = WORDS;
    sample->model.emissions = emissions;
    sample->observations.kind = TW_OBSERVED_SYMBOLS;
    sample->observations.values = ARRAY(int32_t, (999, 0, TW_MISSING, 999, 500));
    assert_paths(sample, ARRAY(int32_t, (1, 0, 0, 1, 0)));
    assert_true(sample->log_probabilities[0] == 2502);
    free(sample);
}

static void one_state_takes_the_largest_budget(void **state) {
    static const double scores[40];
    tw_hmm_sample *sample = new_sample(1, DOUBLES(-1), 40, scores, whole);
    solve(sample);
    assert_true(decodes("reference", TW_MEMORY_HOST, sample, UINT64_MAX) || on_gpu());
    free(sample);
}

static void a_batch_may_be_empty(void **state) {
    static const int64_t offsets[] = {0, 0, 0};
    for (int count = 0; count <= 2; count++) {
        tw_hmm_sample *sample =
            new_sample(1, DOUBLES(-1), 0, NULL, (tw_segments){count ? offsets : NULL, count});
        sample->model.start = sample->model.end = DOUBLES(-INFINITY);
        assert_paths(sample, ARRAY(int32_t, (0)));
        assert_true(sample->log_probabilities[0] == 0 && sample->dead_ends[0] == -1);
        free(sample);
    }
}

/* No state can be left. The last one falls behind state 0 by about `floor`, comes back, and ends a
 * unit of the grid behind, level or ahead. */
static void assert_comebacks(int states, tw_grid grid, double floor) {
    enum { FALL = 32, LENGTH = 2 * FALL + 2, SEQUENCES = 7 * 3 * 2, STEPS = SEQUENCES * LENGTH };
    const double unit = grid == TW_GRID_COARSE ? 0x1p-20 : 0x1p-32;
    const double extras[] = {-1, -unit, 0, unit, 1, -100, 100};
    const int last = states - 1;
    double *transitions = allocate(sizeof(double) * (size_t)(states * (states + STEPS)));
    double *scores = transitions + states * states;
    for (int i = 0; i < states * states; i++)
        transitions[i] = i / states == i % states ? 0 : -INFINITY;
    int64_t offsets[SEQUENCES + 1] = {0};
    int32_t paths[STEPS];
    for (int s = 0; s < SEQUENCES; s++) {
        const double extra = extras[s % 7];
        const double margin = (s % 3 - 1) * unit;
        const int strides = s % 2 ? 4 : FALL;
        for (int t = 0; t < LENGTH; t++) {
            double *row = scores + (s * LENGTH + t) * states;
            for (int i = 0; i < states; i++)
                row[i] = i == 0 || i == last ? 0 : -0.9 * TW_MAX_SCORE;
            const int turn = t % (FALL + 1);
            row[t <= FALL ? last : 0] = turn == FALL     ? -extra - (t > FALL) * margin
                                        : turn < strides ? -floor / strides
                                                         : 0;
            paths[s * LENGTH + t] = margin > 0 ? last : 0;
        }
        offsets[s + 1] = offsets[s] + LENGTH;
    }
    tw_hmm_sample *sample =
        new_sample(states, transitions, STEPS, scores, (tw_segments){offsets, SEQUENCES});
    sample->grid = grid;
    assert_paths(sample, paths);
    free(sample), free(transitions);
}

static void a_state_far_behind_can_win_by_one_unit(void **state) {
    static const int state_counts[] = {2, 4, 7, 20};
    static const double floors[] = {256, 512, 0x1p19, 0x1p31};
    for (int i = 0; i < TW_COUNT(state_counts); i++) {
        for (int f = 0; f < TW_COUNT(floors); f++) {
            assert_comebacks(state_counts[i], TW_GRID_COARSE, floors[f]);
            if (floors[f] > 512)
                assert_comebacks(state_counts[i], TW_GRID_FINE, floors[f]);
        }
    }
    assert_comebacks(130, TW_GRID_COARSE, 512);
}

/* With one state and one step, a log-probability is the score of one observation. */
enum { SINGLES = 5000 };

static tw_hmm_sample *new_singles(tw_observed kind, const double *values) {
    static int64_t offsets[SINGLES + 1];
    static const double stay = 0;
    for (int i = 0; i <= SINGLES; i++)
        offsets[i] = i;
    tw_hmm_sample *sample = new_sample(1, &stay, SINGLES, values, (tw_segments){offsets, SINGLES});
    sample->observations.kind = kind;
    return sample;
}

static void logarithms_are_within_two_ulps(void **state) {
    static double wide[SINGLES] = {1, 0x1p-1074, DBL_MIN, DBL_MAX, M_SQRT2, M_SQRT1_2};
    static float narrow[SINGLES] = {1, 0x1p-149F, FLT_MIN, FLT_MAX, 2, 0.5F};
    uint64_t random = 1;
    for (int i = 6; i < SINGLES; i++) {
        const double u = tw_random_fraction(&random);
        const double near_one = 1 + ldexp(u - 0.5, -tw_random_below(&random, 50));
        wide[i] = i % 2 ? near_one : ldexp(1 + u, tw_random_below(&random, 2097) - 1074);
        narrow[i] = (float)(i % 2 ? near_one : ldexp(1 + u, tw_random_below(&random, 276) - 149));
    }
    tw_hmm_sample *sample = new_singles(TW_OBSERVED_LIKELIHOODS, wide);
    for (int pass = 0; pass < 2; pass++) {
        solve(sample);
        for (int i = 0; i < SINGLES; i++) {
            const double given = pass ? narrow[i] : wide[i];
            const double size = fabs(log(given));
            const double ours = tw_log(given);
            if (!(fabs(ours - log(given)) <= 2 * (nextafter(size, INFINITY) - size)))
                fail_msg("the log of %a is not %a", given, ours);
            /* Log-probabilities are cut to multiples of this. */
            assert_true(fabs(sample->log_probabilities[i] - ours) < 0x1p-56);
        }
        assert_everywhere(sample);
        sample->observations.type = TW_FLOAT32;
        sample->observations.values = narrow;
    }
    free(sample);
}

static void gaussians_hold_at_any_scale(void **state) {
    static const double variances[] = {1e-300, 1e-30, 0.01, 1, 7e9, 1e300};
    static double features[SINGLES];
    uint64_t random = 2;
    tw_hmm_sample *sample = new_singles(TW_OBSERVED_FEATURES, features);
    for (int v = 0; v < TW_COUNT(variances); v++) {
        const double deviation = sqrt(variances[v]);
        const double mean = 1e6 * deviation; /* expanding the square would lose 12 digits */
        for (int i = 0; i < SINGLES; i++)
            features[i] = mean + deviation * (tw_random_fraction(&random) - 0.5) * pow(10, i % 5);
        features[0] = mean + 45000 * deviation, features[1] = -DBL_MAX; /* both are forbidden */
        sample->model.features = 1;
        sample->model.means = &mean, sample->model.variances = &variances[v];
        solve(sample);
        for (int i = 0; i < SINGLES; i++)
            assert_int_equal(sample->dead_ends[i], i < 2 ? 0 : -1);
        assert_everywhere(sample);
    }
    free(sample);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_cases_give_the_best_of_all_paths),
        cmocka_unit_test(the_doctor_of_the_textbook_finds_the_fever),
        cmocka_unit_test(end_scores_decide_the_last_state),
        cmocka_unit_test(every_way_to_forbid_gives_the_same_path),
        cmocka_unit_test(scores_are_rounded_to_even_units_of_the_grid),
        cmocka_unit_test(sequences_without_a_path_leave_the_others_decoded),
        cmocka_unit_test(a_few_words_of_a_large_vocabulary_are_decoded),
        cmocka_unit_test(one_state_takes_the_largest_budget),
        cmocka_unit_test(a_batch_may_be_empty),
        cmocka_unit_test(a_state_far_behind_can_win_by_one_unit),
        cmocka_unit_test(logarithms_are_within_two_ulps),
        cmocka_unit_test(gaussians_hold_at_any_scale),
    };
    open_context(argc > 1 ? argv[1] : "cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
