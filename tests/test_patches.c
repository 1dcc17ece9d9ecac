/* Finding patches by k-means, and giving points to them. */
#include <math.h>

#include "pairs/sphere.h"
#include "support.h"

enum { POINTS = 20000 };

static double ra[POINTS], dec[POINTS];
static double centre_ra[TW_MAX_PATCHES], centre_dec[TW_MAX_PATCHES];
static int32_t labels[POINTS];

static double uniform(int64_t index) {
    return tw_random_fraction(&(uint64_t){(uint64_t)index});
}

static tw_catalogue first(int count) {
    return (tw_catalogue){sizeof(tw_catalogue), count, ra, dec, NULL, NULL};
}

/* Uniform over a width about RA 0, between two declinations. */
static tw_catalogue scatter(double width, double south, double north) {
    const double low = tw_turn_of(south).sine;
    const double high = tw_turn_of(north).sine;
    for (int i = 0; i < POINTS; i++) {
        ra[i] = fmod(360 + width * (uniform(2 * i) - 0.5), 360);
        dec[i] = asin(low + (high - low) * uniform(2 * i + 1)) * 180 / M_PI;
    }
    return first(POINTS);
}

static tw_status find(tw_catalogue points, int patches, uint64_t seed) {
    return tw_find_patches(context, &points, patches, seed, centre_ra, centre_dec);
}

static tw_status assign(tw_catalogue points, int patches) {
    return tw_assign_patches(context, &points, patches, centre_ra, centre_dec, labels);
}

static void assert_sizes(tw_catalogue points, int patches, int least, int most) {
    static int sizes[TW_MAX_PATCHES];
    memset(sizes, 0, sizeof sizes);
    assert_ok(find(points, patches, 1));
    assert_ok(assign(points, patches));
    for (int i = 0; i < points.count; i++)
        sizes[labels[i]]++;
    for (int p = 0; p < patches; p++)
        assert_in_range(sizes[p], least, most);
}

static void patches_are_compact_and_alike_anywhere(void **state) {
    enum { PATCHES = 30, MEAN = POINTS / PATCHES };
    static const double fields[][3] = {
        {360, -90, 90}, {20, -10, 10}, {360, 80, 90}, {360, -90, -89.9}, {1e-4, 30, 30.0001}};
    for (int f = 0; f < TW_COUNT(fields); f++) {
        assert_sizes(scatter(fields[f][0], fields[f][1], fields[f][2]), PATCHES, MEAN / 2,
                     MEAN * 3 / 2);
        const double area = fields[f][0] * M_PI / 180 *
                            (tw_turn_of(fields[f][2]).sine - tw_turn_of(fields[f][1]).sine);
        const double disc_chord2 = area / PATCHES / M_PI;
        for (int i = 0; i < POINTS; i++)
            assert_true(tw_chord2(tw_direction(ra[i], dec[i]),
                                  tw_direction(centre_ra[labels[i]], centre_dec[labels[i]])) <
                        4 * disc_chord2);
    }
}

static void no_patch_is_empty(void **state) {
    scatter(360, -90, 90);
    for (int patches = 1; patches <= 40; patches++)
        assert_sizes(first(40), patches, 1, 41 - patches);
    assert_sizes(first(TW_MAX_PATCHES + 1), TW_MAX_PATCHES, 1, 2);
    ra[0] = dec[0] = dec[1] = 0;
    ra[1] = 180;
    assert_sizes(first(2), 1, 2, 2);
}

static void duplicates_are_one_position(void **state) {
    for (int i = 0; i < POINTS; i++) {
        ra[i] = i % 2 ? i : 360 * i;
        dec[i] = i % 2 ? 90 : 0;
    }
    dec[12345] = 5;
    assert_sizes(first(POINTS), 3, 1, POINTS / 2);
    assert_refused(find(first(POINTS), 4, 0), TW_ERROR_ARGUMENT, "the catalogue has 3");
    assert_refused(find(first(0), 1, 0), TW_ERROR_ARGUMENT, "the catalogue has 0");
}

/* Saved counts hold a fingerprint of the labels, so a change here makes their files useless. */
static void only_the_seed_changes_the_patches(void **state) {
    for (int i = 0; i < POINTS; i++) {
        ra[i] = 40 * uniform(2 * i);
        dec[i] = 30 * uniform(2 * i + 1);
    }
    const uint64_t expected[] = {0x118C1801246B62C7, 0xDE2B3737EE62B71E};
    for (int turn = 0; turn < 4; turn++) {
        assert_ok(tw_set_threads(context, 1 + turn));
        assert_ok(find(first(POINTS), 50, turn % 2));
        assert_ok(assign(first(POINTS), 50));
        uint64_t digest = 0;
        for (int i = 0; i < POINTS; i++)
            digest = hash((int64_t)digest ^ labels[i]);
        assert_int_equal(digest, expected[turn % 2]);
    }
    assert_ok(tw_set_threads(context, 0));
}

/* On a grid many centres are as near as each other, and some are the same. */
static void a_point_gets_the_lowest_of_the_nearest_centres(void **state) {
    static const int counts[] = {1, 2, 8, 9, 17, 100, 1000, TW_MAX_PATCHES};
    static tw_vector centres[TW_MAX_PATCHES];
    for (int turn = 0; turn < 2 * TW_COUNT(counts); turn++) {
        const int patches = counts[turn / 2];
        const double step = turn % 2 ? 2 : 0.001;
        for (int p = 0; p < patches; p++) {
            centre_ra[p] = step * ((int)(hash(p) % 91) - 45);
            centre_dec[p] = step * ((int)(hash(~p) % 91) - 45);
            centres[p] = tw_direction(centre_ra[p], centre_dec[p]);
        }
        for (int i = 0; i < POINTS; i++) {
            ra[i] = (i % 4 ? step / 2 : 1) * ((int)(hash(POINTS + i) % 361) - 180);
            dec[i] = (i % 4 ? step / 2 : 1) * ((int)(hash(-POINTS - i) % 181) - 90);
        }
        assert_ok(assign(first(POINTS), patches));
        for (int i = 0; i < POINTS; i += 1 + 2 * (patches / 1000)) {
            const tw_vector point = tw_direction(ra[i], dec[i]);
            int best = 0;
            for (int p = 1; p < patches; p++)
                if (tw_chord2(point, centres[p]) < tw_chord2(point, centres[best]))
                    best = p;
            assert_int_equal(labels[i], best);
        }
    }
}

/* A large catalogue is labelled by whole squares of a map, and a small one point by point. */
static void labels_do_not_depend_on_the_size_of_the_catalogue(void **state) {
    enum { PATCHES = 5, PIECE = 100 };
    static const double fields[][3] = {
        {360, -90, 90}, {20, -10, 10}, {360, 89, 90}, {0.01, 0, 0.01}, {1e-7, 0, 1e-7}};
    for (int f = 0; f < TW_COUNT(fields); f++) {
        const tw_catalogue all = scatter(fields[f][0], fields[f][1], fields[f][2]);
        for (int i = 0; i < POINTS; i += 3)
            ra[i] += i % 30 ? -360 : 3600;
        assert_ok(find(all, PATCHES, 0));
        assert_ok(assign(all, PATCHES));
        for (int i = 0; i < POINTS; i += PIECE) {
            const tw_catalogue piece = {sizeof piece, PIECE, ra + i, dec + i, NULL, NULL};
            int32_t alone[PIECE];
            assert_ok(tw_assign_patches(context, &piece, PATCHES, centre_ra, centre_dec, alone));
            assert_memory_equal(alone, labels + i, sizeof alone);
        }
    }
}

static int cancel(void *user, double fraction) {
    return 1;
}

static void the_search_can_be_cancelled(void **state) {
    assert_ok(tw_set_progress(context, cancel, NULL));
    assert_refused(find(scatter(360, -90, 90), TW_MAX_PATCHES, 0), TW_CANCELLED, "cancelled");
    assert_ok(tw_set_progress(context, NULL, NULL));
    assert_ok(find(first(100), 5, 0));
}

static void bad_calls_are_refused(void **state) {
    const tw_catalogue points = scatter(360, -90, 90);
    assert_refused(find(points, 0, 0), TW_ERROR_ARGUMENT, "patches");
    assert_refused(assign(points, TW_MAX_PATCHES + 1), TW_ERROR_LIMIT, "patches");
    assert_refused(tw_find_patches(context, NULL, 2, 0, ra, dec), TW_ERROR_ARGUMENT, "NULL");
    assert_refused(tw_find_patches(context, &points, 2, 0, NULL, dec), TW_ERROR_ARGUMENT, "NULL");
    assert_refused(tw_assign_patches(context, &points, 2, ra, dec, NULL), TW_ERROR_ARGUMENT,
                   "labels");
    dec[15000] = 100;
    ra[19000] = NAN;
    assert_refused(find(points, 2, 0), TW_ERROR_ARGUMENT, "point 15000 of the catalogue");
    assert_refused(assign(points, 2), TW_ERROR_ARGUMENT, "point 15000 of the catalogue");
    centre_ra[1] = INFINITY;
    assert_refused(assign(first(10), 2), TW_ERROR_ARGUMENT, "point 1 of the centres");
    assert_ok(assign(first(0), 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patches_are_compact_and_alike_anywhere),
        cmocka_unit_test(no_patch_is_empty),
        cmocka_unit_test(duplicates_are_one_position),
        cmocka_unit_test(only_the_seed_changes_the_patches),
        cmocka_unit_test(a_point_gets_the_lowest_of_the_nearest_centres),
        cmocka_unit_test(labels_do_not_depend_on_the_size_of_the_catalogue),
        cmocka_unit_test(the_search_can_be_cancelled),
        cmocka_unit_test(bad_calls_are_refused)};
    open_context("cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
