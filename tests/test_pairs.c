/* Every variant of pair counting, on answers that are known without its reference, and on
 * catalogues too large for the self-test. */
#include <math.h>

#include "fields.h"

enum { SMALL = 3000 };

static void assert_everywhere(const tw_catalogue *first, const tw_catalogue *second,
                              tw_pair_options options, const answer *expected) {
    int turn = 0;
    for (const char *name; (name = force_next_variant("pairs", &turn));) {
        if (first->count > SMALL && strcmp(name, "reference") == 0)
            continue;
        const answer found = count(first, second, options);
        for (int i = 0; i < (options.patches + 1) * options.bins; i++)
            if (found.pairs[i] != expected->pairs[i] || found.weighted[i] != expected->weighted[i])
                fail_msg("%s: count %d is %ld and %g, not %ld and %g", name, i, found.pairs[i],
                         found.weighted[i], expected->pairs[i], expected->weighted[i]);
        assert_memory_equal(found.norms, expected->norms, sizeof found.norms);
    }
}

#define ASSERT_ONE_BIN(ra, dec, low, high, expected)                                               \
    do {                                                                                           \
        const int64_t n = LENGTH_OF(double, ra);                                                   \
        const tw_catalogue given = {sizeof given, n, ARRAY(double, ra), ARRAY(double, dec), 0, 0}; \
        const double edges[] = {low, high};                                                        \
        assert_everywhere(&given, NULL, OPTIONS(edges, 0),                                         \
                          &(answer){{expected}, {expected}, {0.5 * (double)(n * (n - 1))}});       \
    } while (0)

static void single_pairs_fall_where_the_rules_say(void **state) {
    ASSERT_ONE_BIN((10, 10), (20, 20.017), 0.0141, 0.02, 1);
    ASSERT_ONE_BIN((10, 20, 30), (0, 1, 2), 0, 1, 0);     /* no point pairs with itself */
    ASSERT_ONE_BIN((10, 10, 370), (5, 5, 5), 0, 1e-9, 3); /* but points at one position do */
    ASSERT_ONE_BIN((10, 10), (5, 5), 1e-300, 1, 0);
    ASSERT_ONE_BIN((0, 123, -1e15), (90, 90, 90), 0, 1e-100, 3);
    ASSERT_ONE_BIN((359.9, 0.1), (0, 0), 0.19, 0.21, 1);
    ASSERT_ONE_BIN((0, 180), (90, -90), 179, 180, 1); /* 180 includes its end */
    ASSERT_ONE_BIN((33, 213), (12, -12), 179.9999, 180, 1);
    ASSERT_ONE_BIN((-2, 2), (0, 0), 4, 5, 1); /* a bin has its low edge */
    ASSERT_ONE_BIN((-2, 2), (0, 0), 3, 4, 0); /* and not its high one */
}

static double haversine_degrees(const points *a, int64_t i, const points *b, int64_t j) {
    const double radians = M_PI / 180;
    const double up = sin((a->dec[i] - b->dec[j]) * radians / 2);
    const double around = sin((a->ra[i] - b->ra[j]) * radians / 2);
    const double across = cos(a->dec[i] * radians) * cos(b->dec[j] * radians);
    return 2 * asin(sqrt(up * up + across * around * around)) / radians;
}

/* Every row is counted afresh from the points that it keeps. */
static answer by_haversine(const points *a, const points *b, tw_pair_options options) {
    answer found = {0};
    for (int64_t i = 0; i < a->count; i++) {
        for (int64_t j = a == b ? i + 1 : 0; j < b->count; j++) {
            const double angle = haversine_degrees(a, i, b, j);
            int bin = -1;
            while (bin < options.bins && options.edges[bin + 1] <= angle)
                bin++;
            for (int row = 0; row <= options.patches; row++) {
                if (row && (a->patches[i] == row - 1 || b->patches[j] == row - 1))
                    continue;
                found.norms[row] += a->weights[i] * b->weights[j];
                if (bin >= 0 && bin < options.bins) {
                    found.pairs[row * options.bins + bin]++;
                    found.weighted[row * options.bins + bin] += a->weights[i] * b->weights[j];
                }
            }
        }
    }
    return found;
}

static void counts_weights_and_jackknife_match_the_haversine_formula(void **state) {
    const double edges[] = {1e-6, 1e-4, 0.003, 0.02, 0.3, 1, 1.01, 4, 11, 25};
    const tw_pair_options options = OPTIONS(edges, MOST_PATCHES); /* the last patch is empty */
    points sets[] = {clumpy_field(1100, 20, 1), clumpy_field(300, 30, 2)};
    const tw_catalogue large = catalogue_of(&sets[0], true);
    const tw_catalogue small = catalogue_of(&sets[1], true);
    answer expected = by_haversine(&sets[0], &sets[0], options);
    assert_everywhere(&large, NULL, options, &expected);
    expected = by_haversine(&sets[0], &sets[1], options);
    assert_everywhere(&large, &small, options, &expected);
    assert_everywhere(&small, &large, options, &expected);
    free_points(&sets[0]), free_points(&sets[1]);
}

/* Two tight knots, an edge apart but for the last bits of their coordinates, and enough points
 * around them to make some of their cells wide. */
static void pairs_within_a_rounding_error_of_an_edge_agree_with_the_reference(void **state) {
    static const double angles[] = {1e-7, 3e-4, 0.25, 7, 90, 150, 179.9999};
    tw_context *plain = tw_create();
    assert_int_equal(tw_force_variant(plain, "pairs", "reference"), TW_OK);
    uint64_t random = 3;
    points set = new_points(400);
    for (int a = 0; a < (int)(sizeof angles / sizeof *angles); a++) {
        const double angle = angles[a];
        const double ra = 360 * tw_random_fraction(&random);
        const double low = (180 - angle) * tw_random_fraction(&random) - 90;
        for (int i = 0; i < set.count; i++) {
            const double jitter = i % 5 ? ldexp(tw_random_fraction(&random) - 0.5, -44 + i % 3 * 10)
                                        : angle * (tw_random_fraction(&random) - 0.5);
            set.ra[i] = ra;
            set.dec[i] = fmax(fmin(low + i % 2 * angle + jitter, 90), -90);
            set.weights[i] = tw_random_fraction(&random) - 0.3;
        }
        const double edges[] = {angle / 2, nextafter(angle, 0), angle, angle * (1 + 1e-12), 180};
        const tw_catalogue given = catalogue_of(&set, a % 2);
        answer expected = {0};
        const tw_pair_counts counts = {sizeof counts, expected.pairs, expected.weighted,
                                       expected.norms};
        assert_int_equal(
            tw_count_pairs(plain, TW_MEMORY_HOST, &given, NULL, &OPTIONS(edges, 0), &counts),
            TW_OK);
        assert_true(expected.pairs[0] > 1000 && expected.pairs[2] + expected.pairs[3] > 1000);
        assert_everywhere(&given, NULL, OPTIONS(edges, 0), &expected);
    }
    free_points(&set);
    tw_destroy(plain);
}

/* Enough points for two zones. Each has two neighbours at every whole number of steps. */
static void totals_are_exact_far_past_2_to_the_32(void **state) {
    const int64_t n = 1100001;
    const int64_t steps[] = {0, 275000, n / 2};
    enum { BINS = sizeof steps / sizeof *steps - 1 };
    double edges[BINS + 1];
    answer expected = {.norms = {9 * 0.5 * (double)(n * (n - 1))}};
    for (int b = 0; b <= BINS; b++)
        edges[b] = b == BINS ? 180 : 360 * ((double)steps[b] + 0.5) / (double)n;
    for (int b = 0; b < BINS; b++) {
        expected.pairs[b] = n * (steps[b + 1] - steps[b]);
        expected.weighted[b] = 9 * (double)expected.pairs[b];
    }
    points circle = new_points(n);
    for (int64_t i = 0; i < n; i++) {
        circle.ra[i] = 360 * (double)(i * 7919 % n) / (double)n;
        circle.dec[i] = 0;
        circle.weights[i] = -3;
    }
    const tw_catalogue given = catalogue_of(&circle, true);
    assert_everywhere(&given, NULL, OPTIONS(edges, 0), &expected);
    free_points(&circle);
}

static void points_at_one_position_are_multiplied_out(void **state) {
    points pile = new_points(200000);
    for (int64_t i = 0; i < pile.count; i++)
        pile.ra[i] = 12.3 + (double)(i % 2), pile.dec[i] = 0;
    const double edges[] = {0, 0.5, 2};
    const tw_catalogue given = catalogue_of(&pile, false);
    const answer expected = {{9999900000, 10000000000}, {9999900000, 1e10}, {19999900000}};
    assert_everywhere(&given, NULL, OPTIONS(edges, 0), &expected);
    free_points(&pile);
}

static void variants_agree_over_several_regions(void **state) {
    double edges[25];
    for (int i = 0; i < 25; i++)
        edges[i] = 0.02 * pow(1.17, i);
    points set = clumpy_field(36000, 20, 4);
    const tw_catalogue given = catalogue_of(&set, true);
    const answer jackknife = count(&given, NULL, OPTIONS(edges, MOST_PATCHES));
    assert_true(jackknife.pairs[0] > 0);
    assert_everywhere(&given, NULL, OPTIONS(edges, MOST_PATCHES), &jackknife);
    /* Without patches the cells are others. */
    answer whole = jackknife;
    memset(whole.norms + 1, 0, MOST_PATCHES * sizeof *whole.norms);
    assert_everywhere(&given, NULL, OPTIONS(edges, 0), &whole);
    free_points(&set);
}

static void a_tight_cluster_with_outliers_matches_the_haversine_formula(void **state) {
    const double edges[] = {1e-4, 0.003, 0.01, 0.5, 30};
    points set = clumpy_field(4300, 0.01, 7);
    uint64_t random = 8;
    for (int i = 0; i < 40; i++) {
        set.ra[i] = 50 * tw_random_fraction(&random) - 25;
        set.dec[i] = 40 * tw_random_fraction(&random);
    }
    const tw_catalogue given = catalogue_of(&set, true);
    const answer expected = by_haversine(&set, &set, OPTIONS(edges, 0));
    assert_everywhere(&given, NULL, OPTIONS(edges, 0), &expected);
    free_points(&set);
}

/* Even edges crowd together near 180 degrees, and the first few thousand are within a hair of 1. */
static void more_bins_than_a_table_holds(void **state) {
    enum { BINS = 9000, CROWDED = 3000 };
    static double edges[BINS + 1];
    static int64_t pairs[2][BINS];
    static double weighted[2][BINS];
    for (int i = 0; i <= BINS; i++)
        edges[i] = i < CROWDED ? 1 + 1e-6 * i : 2 + 178.0 * (i - CROWDED) / (BINS - CROWDED);
    points set = clumpy_field(200, 1, 6);
    for (int i = 0; i < set.count; i += 4) {
        set.ra[i] += 180;
        set.dec[i] *= -1;
    }
    const tw_catalogue given = catalogue_of(&set, true);
    const tw_pair_options options = OPTIONS(edges, 0);
    const tw_pair_counts counts[] = {{sizeof *counts, pairs[0], weighted[0], NULL},
                                     {sizeof *counts, pairs[1], weighted[1], NULL}};
    tw_context *plain = tw_create();
    assert_int_equal(tw_force_variant(plain, "pairs", "reference"), TW_OK);
    assert_int_equal(tw_count_pairs(plain, TW_MEMORY_HOST, &given, NULL, &options, &counts[0]),
                     TW_OK);
    tw_destroy(plain);
    for (int turn = 0; force_next_variant("pairs", &turn);) {
        assert_ok(tw_count_pairs(context, TW_MEMORY_HOST, &given, NULL, &options, &counts[1]));
        assert_memory_equal(pairs[0], pairs[1], sizeof pairs[0]);
        assert_memory_equal(weighted[0], weighted[1], sizeof weighted[0]);
    }
    free_points(&set);
}

static void weights_keep_their_bits_at_any_scale(void **state) {
    const double edges[] = {0, 180};
    for (int exponent = -300; exponent <= 300; exponent += 150) {
        const double unit = ldexp(1, exponent);
        const double weights[] = {unit, -unit, unit * 0x1p-50, 0};
        const double angles[] = {1, 2, 3, 4};
        const tw_catalogue given = {sizeof given, 4, angles, angles, weights, NULL};
        const tw_catalogue unweighted = {sizeof given, 3, angles, angles, NULL, NULL};
        assert_everywhere(&given, NULL, OPTIONS(edges, 0),
                          &(answer){{6}, {-unit * unit}, {-unit * unit}});
        assert_everywhere(&given, &unweighted, OPTIONS(edges, 0),
                          &(answer){{12}, {3 * weights[2]}, {3 * weights[2]}});
    }
}

static void a_catalogue_may_be_empty_or_one_point(void **state) {
    const double edges[] = {0, 180};
    const tw_catalogue empty = TW_CATALOGUE_INIT;
    const tw_catalogue one = {sizeof one, 1, edges, edges, edges + 1, (const int32_t[]){1}};
    assert_everywhere(&empty, NULL, OPTIONS(edges, 2), &(answer){0});
    assert_everywhere(&one, NULL, OPTIONS(edges, 2), &(answer){0});
    assert_everywhere(&empty, &one, OPTIONS(edges, 2), &(answer){0});
}

static tw_status try_count(const tw_catalogue *first, const tw_catalogue *second,
                           tw_pair_options options) {
    const tw_pair_counts nothing = TW_PAIR_COUNTS_INIT;
    return tw_count_pairs(context, TW_MEMORY_HOST, first, second, &options, &nothing);
}

static void the_first_bad_point_is_named(void **state) {
    const double edges[] = {0, 1};
    const tw_pair_options options = OPTIONS(edges, MOST_PATCHES);
    points set = clumpy_field(100000, 50, 5);
    const tw_catalogue given = catalogue_of(&set, true);
    tw_catalogue good = given;
    good.count = 10;
    set.patches[99999] = MOST_PATCHES;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_ARGUMENT,
                   "point 99999 of the catalogue is in patch 7");
    set.patches[80000] = -1;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_ARGUMENT, "in patch -1");
    set.weights[70000] = NAN;
    assert_refused(try_count(&good, &given, options), TW_ERROR_ARGUMENT,
                   "point 70000 of the second catalogue has weight nan");
    set.weights[60000] = -1e101;
    assert_refused(try_count(&given, &good, options), TW_ERROR_ARGUMENT,
                   "point 60000 of the first catalogue has weight");
    set.dec[50000] = 100;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_ARGUMENT, "and dec 100");
    for (int64_t i = 0; i < set.count; i++)
        set.ra[i] = i % 2 ? NAN : INFINITY;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_ARGUMENT, "point 0 of");
    free_points(&set);
}

static void bad_calls_are_refused(void **state) {
    const double edges[] = {0, 1};
    tw_catalogue given = {sizeof given, 2, edges, edges, NULL, NULL};
    const double bad_edges[][2] = {{1, 1}, {2, 1}, {-1, 1}, {0, 180.1}, {NAN, 1}};
    for (int i = 0; i < 5; i++)
        assert_refused(try_count(&given, NULL, OPTIONS(bad_edges[i], 0)), TW_ERROR_ARGUMENT,
                       "edge");
    const tw_catalogue faint = {sizeof faint, 2, edges, edges, (const double[]){0, 1e-170}, NULL};
    assert_refused(try_count(&faint, NULL, OPTIONS(edges, 0)), TW_ERROR_ARGUMENT, "largest weight");
    tw_pair_options options = TW_PAIR_OPTIONS_INIT;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_ARGUMENT, "number of bins");
    options.bins = TW_MAX_BINS + 1;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_LIMIT, "number of bins");
    options.bins = TW_MAX_BINS, options.patches = TW_MAX_PATCHES;
    assert_refused(try_count(&given, NULL, options), TW_ERROR_LIMIT, "patches times bins");
    assert_refused(try_count(&given, NULL, OPTIONS(edges, 2)), TW_ERROR_ARGUMENT, "patches of");
    assert_refused(try_count(NULL, NULL, OPTIONS(edges, 0)), TW_ERROR_ARGUMENT, "is NULL");
    given.count = TW_MAX_POINTS + INT64_C(1);
    assert_refused(try_count(&given, NULL, OPTIONS(edges, 0)), TW_ERROR_LIMIT, "number of points");
    given.size = 0;
    assert_refused(try_count(&given, NULL, OPTIONS(edges, 0)), TW_ERROR_ARGUMENT, "INIT");
}

static int cancel_once_counting(void *user, double fraction) {
    ++*(int *)user;
    return fraction > 0;
}

/* Uncancelled, this would take any device a long time. */
static void a_count_can_be_cancelled(void **state) {
    static double edges[3001];
    for (int i = 0; i <= 3000; i++)
        edges[i] = i * 0.02;
    points set = clumpy_field(strcmp(*state, "cuda") ? 300000 : 2000000, 60, 6);
    const tw_catalogue given = catalogue_of(&set, true);
    answer found;
    const tw_pair_counts counts = {sizeof counts, NULL, found.weighted, NULL};
    int turn = 0;
    for (const char *name; (name = force_next_variant("pairs", &turn));) {
        if (strncmp(name, "avx", 3) == 0)
            continue;
        int calls = 0;
        assert_ok(tw_set_progress(context, cancel_once_counting, &calls));
        assert_refused(
            tw_count_pairs(context, TW_MEMORY_HOST, &given, NULL, &OPTIONS(edges, 0), &counts),
            TW_CANCELLED, "cancelled");
        assert_true(calls > 0);
    }
    assert_ok(tw_set_progress(context, NULL, NULL));
    free_points(&set);
}

int main(int argc, char **argv) {
    char *device = argc > 1 ? argv[1] : "cpu";
    open_context(device);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_pairs_fall_where_the_rules_say),
        cmocka_unit_test(counts_weights_and_jackknife_match_the_haversine_formula),
        cmocka_unit_test(pairs_within_a_rounding_error_of_an_edge_agree_with_the_reference),
        cmocka_unit_test(totals_are_exact_far_past_2_to_the_32),
        cmocka_unit_test(points_at_one_position_are_multiplied_out),
        cmocka_unit_test(variants_agree_over_several_regions),
        cmocka_unit_test(a_tight_cluster_with_outliers_matches_the_haversine_formula),
        cmocka_unit_test(more_bins_than_a_table_holds),
        cmocka_unit_test(weights_keep_their_bits_at_any_scale),
        cmocka_unit_test(a_catalogue_may_be_empty_or_one_point),
        cmocka_unit_test(the_first_bad_point_is_named),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test_prestate(a_count_can_be_cancelled, device),
    };
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
