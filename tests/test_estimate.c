/* The Landy-Szalay estimate and its jackknife, on counts whose answers are known. */
#include <math.h>

#include "support.h"

static const double edges[] = {0, 1, 2, 3};

static tw_pair_options options_of(int bins, int patches) {
    return (tw_pair_options){sizeof(tw_pair_options), edges, bins, patches};
}

#define COUNTS(weighted, norms)                                                                    \
    (&(tw_pair_counts){sizeof(tw_pair_counts), NULL, (double[]){UNWRAP weighted},                  \
                       (double[]){UNWRAP norms}})
#define INTO(w, errors, covariance)                                                                \
    (&(tw_correlation){sizeof(tw_correlation), w, errors, covariance})

static void each_count_is_divided_by_its_norm(void **state) {
    const tw_pair_options options = options_of(3, 0);
    const tw_pair_counts *dd = COUNTS((6, 2, 0), (8));
    const tw_pair_counts *dr = COUNTS((4, 4, 8), (16));
    const tw_pair_counts *rr = COUNTS((8, 8, -16), (32));
    double w[3];
    assert_ok(tw_landy_szalay(context, &options, dd, dr, NULL, rr, INTO(w, NULL, NULL)));
    assert_true(w[0] == 2 && w[1] == 0 && w[2] == 3);
    const tw_pair_counts *rd = COUNTS((2, 0, 1), (4));
    assert_ok(tw_landy_szalay(context, &options, dd, dr, rd, rr, INTO(w, NULL, NULL)));
    assert_true(w[0] == 1 && w[1] == 1 && w[2] == 2.5);
}

/* With these DR and RR, w is DD - 1. The samples are (1, 2, 6) and (4, 2, 0). */
static void the_jackknife_is_about_the_mean_of_its_samples(void **state) {
    const tw_pair_options options = options_of(2, 3);
    const tw_pair_counts *dd = COUNTS((100, 50, 2, 5, 6, 6, 28, 4), (1, 1, 2, 4));
    const tw_pair_counts *ones = COUNTS((1, 1, 1, 1, 1, 1, 1, 1), (1, 1, 1, 1));
    double w[8];
    double errors[2];
    double covariance[4];
    assert_ok(
        tw_landy_szalay(context, &options, dd, ones, NULL, ones, INTO(w, errors, covariance)));
    assert_memory_equal(w, ARRAY(double, (99, 49, 1, 4, 2, 2, 6, 0)), sizeof w);
    const double products[] = {14, -10, -10, 8};
    for (int i = 0; i < 4; i++)
        assert_true(fabs(covariance[i] - products[i] * 2 / 3) < 1e-14);
    assert_true(errors[0] == sqrt(covariance[0]) && errors[1] == sqrt(covariance[3]));
    double alone[2];
    assert_ok(tw_landy_szalay(context, &options, dd, ones, NULL, ones, INTO(NULL, alone, NULL)));
    assert_memory_equal(alone, errors, sizeof errors);
}

static void what_cannot_be_estimated_is_nan(void **state) {
    const tw_pair_options options = options_of(3, 2);
    const tw_pair_counts *some = COUNTS((1, 2, 3, 4, 5, 6, 7, 8, 9), (1, 1, 1));
    const tw_pair_counts *rr = COUNTS((0, 1, 1, 0, 0, 1, 0, 1, 1), (1, 1, 1));
    double w[9];
    double errors[3];
    double covariance[9];
    const tw_correlation *all = INTO(w, errors, covariance);
    assert_ok(tw_landy_szalay(context, &options, some, some, NULL, rr, all));
    assert_true(isnan(w[0]) && w[1] == -1 && isnan(w[4]));
    assert_true(isnan(errors[0]) && isnan(errors[1]) && errors[2] == 1.5);
    for (int i = 0; i < 9; i++)
        assert_int_equal(isnan(covariance[i]) != 0, i != 8);

    some->norms[0] = 0;
    assert_ok(tw_landy_szalay(context, &options, some, some, NULL, rr, all));
    assert_true(isnan(w[2]) && w[5] == -5);
    for (int patches = 0; patches < 2; patches++) {
        const tw_pair_options few = options_of(3, patches);
        assert_ok(tw_landy_szalay(context, &few, rr, rr, NULL, rr, all));
        assert_true(w[2] == 0 && isnan(errors[2]) && isnan(covariance[8]));
    }
}

static void threads_change_no_bit_of_the_covariance(void **state) {
    enum { BINS = 200, PATCHES = 50, CELLS = BINS * (1 + PATCHES) };
    static double many_edges[BINS + 1];
    static double sums[2][CELLS];
    static double covariance[2][BINS * BINS];
    for (int i = 0; i <= BINS; i++)
        many_edges[i] = i / 2.0;
    for (int i = 0; i < 2 * CELLS; i++)
        sums[i % 2][i / 2] = 1 + (double)(hash(i) % 1000);
    const tw_pair_options options = {sizeof options, many_edges, BINS, PATCHES};
    const tw_pair_counts dd = {sizeof dd, NULL, sums[0], sums[0]};
    const tw_pair_counts rr = {sizeof rr, NULL, sums[1], sums[1]};
    for (int i = 0; i < 2; i++) {
        assert_ok(tw_set_threads(context, 1 + 2 * i));
        assert_ok(tw_landy_szalay(context, &options, &dd, &rr, NULL, &rr,
                                  INTO(NULL, NULL, covariance[i])));
    }
    for (int i = 0; i < BINS * BINS; i++)
        assert_true(covariance[0][i] == covariance[1][i % BINS * BINS + i / BINS]);
}

static void bad_calls_are_refused(void **state) {
    const tw_pair_options options = options_of(1, 0);
    const tw_pair_counts *one = COUNTS((1), (1));
    const tw_pair_counts bare = TW_PAIR_COUNTS_INIT;
    const tw_correlation *none = INTO(NULL, NULL, NULL);
    assert_int_equal(tw_landy_szalay(NULL, &options, one, one, one, one, none), TW_ERROR_ARGUMENT);
    assert_refused(tw_landy_szalay(context, NULL, one, one, one, one, none), TW_ERROR_ARGUMENT,
                   "options");
    assert_refused(tw_landy_szalay(context, &options, one, NULL, one, one, none), TW_ERROR_ARGUMENT,
                   "counts are NULL");
    assert_refused(tw_landy_szalay(context, &options, one, one, one, &bare, none),
                   TW_ERROR_ARGUMENT, "rr lacks");
    assert_refused(tw_landy_szalay(context, &options, one, one, one, one, NULL), TW_ERROR_ARGUMENT,
                   "correlation is NULL");
    assert_refused(tw_landy_szalay(context, &options, one, one, one, one, &(tw_correlation){0}),
                   TW_ERROR_ARGUMENT, "INIT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_count_is_divided_by_its_norm),
        cmocka_unit_test(the_jackknife_is_about_the_mean_of_its_samples),
        cmocka_unit_test(what_cannot_be_estimated_is_nan),
        cmocka_unit_test(threads_change_no_bit_of_the_covariance),
        cmocka_unit_test(bad_calls_are_refused)};
    open_context("cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
