/* The index arithmetic that the GPU kernels share with the CPU, up to the largest lengths. */
#include "core/random.h"
#include "edit/gpu/arguments.h"
#include "support.h"

static void classes_rise_with_the_rows(void **state) {
    int previous = 0;
    for (int64_t m = 0; m <= TW_MAX_LENGTH; m += 1 + m / 1000) {
        int of_class = tw_edit_class((int32_t)m);
        assert_in_range(of_class, previous, previous + 1);
        if (m > 0 && m <= 256)
            assert_int_equal(of_class, (m - 1) / 32);
        previous = of_class;
    }
    tw_edit_pair largest = {.m = TW_MAX_LENGTH, .n = 0};
    assert_in_range(tw_edit_key(&largest), 0, TW_EDIT_CLASSES * TW_EDIT_BUCKETS - 1);
    tw_edit_pair widest = {.m = 1, .n = TW_MAX_LENGTH};
    assert_in_range(tw_edit_key(&widest), 0, TW_EDIT_BUCKETS - 1);
}

static void check_strips(tw_edit_mode mode, int32_t m, int32_t n, int32_t k, int32_t height) {
    tw_edit_band band = tw_edit_band_for(mode, m, n, k);
    assert_true(band.low <= 0 && band.high >= 0);
    tw_edit_range above = {0, 0};
    int32_t strips = tw_edit_strip_count(m, height);
    for (int32_t strip = 0; strip < strips; strip++) {
        int32_t top = tw_edit_strip_top(m, height, strip);
        tw_edit_range range = tw_edit_chunks(band, top, height, n, TW_EDIT_CHUNK);
        /* Strips form a staircase without holes, within the row of edges, and cover the band. */
        assert_in_range(range.first, above.first, above.end);
        assert_in_range(range.end, above.end, tw_edit_edges_per_end(n) - 1);
        assert_true((int64_t)range.first * TW_EDIT_CHUNK <= TW_MAX((int64_t)top + band.low, 0));
        assert_true((int64_t)range.end * TW_EDIT_CHUNK >=
                    TW_MIN((int64_t)top + height + band.high, n));
        above = range;
    }
    assert_int_equal(tw_edit_strip_top(m, height, strips - 1) + height, m);
    assert_in_range(-tw_edit_strip_top(m, height, 0), 0, height - 1);
}

static void strips_cover_their_band(void **state) {
    uint64_t random = 1;
    for (int round = 0; round < 3000; round++) {
        tw_edit_mode mode = (tw_edit_mode)(round % 3);
        int32_t m = 1 + tw_random_below(&random, 50000);
        int32_t n =
            (mode == TW_EDIT_GLOBAL ? m : 1) + tw_random_below(&random, round % 2 ? 50000 : 40);
        int32_t least = tw_edit_floor(mode, m, n);
        int32_t k = least + tw_random_below(&random, (mode == TW_EDIT_GLOBAL ? n : m) - least + 1);
        check_strips(mode, m, n, k, 1024 * (1 + round % 4));
    }
    for (tw_edit_mode mode = TW_EDIT_GLOBAL; mode <= TW_EDIT_INFIX; mode++)
        check_strips(mode, TW_MAX_LENGTH, TW_MAX_LENGTH, TW_MAX_LENGTH, 8192);
}

static int planes_for(const char *letters) {
    tw_edit_seen seen = {0};
    for (const uint8_t *letter = (const uint8_t *)letters; *letter; letter++)
        seen.words[*letter / 32] |= 1U << *letter % 32;
    return tw_edit_alphabet_of(&seen, 1, false).planes;
}

static void common_alphabets_get_the_fewest_planes(void **state) {
    assert_int_equal(planes_for("A"), 2);
    assert_int_equal(planes_for("ACGT"), 2);
    assert_int_equal(planes_for("acgu"), 2);
    assert_int_equal(planes_for("ACGTN"), 3);
    assert_int_equal(planes_for("ACGTacgt"), 3);
    assert_int_equal(planes_for("ACDEFGHIKLMNPQRSTVWY"), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(classes_rise_with_the_rows),
                                       cmocka_unit_test(strips_cover_their_band),
                                       cmocka_unit_test(common_alphabets_get_the_fewest_planes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
