/* Bad calls of scan, compaction and sort are refused by name, and write nothing. */
#include "call.h"

/* Every array of every call is a row of this. */
static int64_t rows[ARRAYS][8];

static int fill_rows(void **state) {
    for (int a = 0; a < ARRAYS; a++)
        for (int i = 0; i < 8; i++)
            rows[a][i] = 100 * (a + 1) - i;
    return 0;
}

static void assert_untouched(void) {
    for (int a = 0; a < ARRAYS; a++)
        for (int i = 0; i < 8; i++)
            assert_int_equal(rows[a][i], 100 * (a + 1) - i);
}

#define FOUR_ITEMS TW_INT64, .count = 4, .input = rows[INPUT], .output = rows[OUTPUT]
static const call scan = {"scan", FOUR_ITEMS};
static const call compact = {"compact", FOUR_ITEMS, .second = rows[SECOND], .kept = rows[KEPT]};
static const call masked = {"compact",          FOUR_ITEMS,           .extra = rows[EXTRA],
                            .kept = rows[KEPT], .keep = TW_KEEP_MASK, .partition = true};
static const call sort = {"sort", FOUR_ITEMS};
static const call indices = {"sort", FOUR_ITEMS, .second = rows[SECOND]};
static const call pairs = {"sort", FOUR_ITEMS, .extra = rows[EXTRA], .second = rows[SECOND],
                           .value_size = 8};
static const call *const all[] = {&scan, &sort, &indices, &pairs, &compact, &masked};
enum { WITH_SEGMENTS = 4 };

/* Spoils a good call by changing one field. */
#define assert_spoiled(good, field, bad, status, words)                                            \
    do {                                                                                           \
        call spoiled = good;                                                                       \
        spoiled.field = bad;                                                                       \
        assert_refused(run_call(context, &spoiled), status, words);                                \
        assert_untouched();                                                                        \
    } while (0)
#define assert_bad(good, field, bad, words)                                                        \
    assert_spoiled(good, field, bad, TW_ERROR_ARGUMENT, words)

static void the_unspoiled_calls_work(void **state) {
    for (int i = 0; i < TW_COUNT(all); i++)
        assert_ok(run_call(context, all[i]));
    assert_string_equal(tw_message(context), "");
}

static void bad_numbers(void **state) {
    for (int i = 0; i < TW_COUNT(all); i++) {
        assert_int_equal(run_call(NULL, all[i]), TW_ERROR_ARGUMENT);
        assert_bad(*all[i], type, 6, "type 6");
        assert_bad(*all[i], type, -1, "type -1");
        assert_bad(*all[i], memory, 2, "memory 2");
        assert_bad(*all[i], memory, TW_MEMORY_GPU, "GPU");
        assert_bad(*all[i], count, -1, "not -1");
        assert_spoiled(*all[i], count, INT64_MAX, TW_ERROR_LIMIT, "2^48");
    }
    assert_bad(scan, op, 3, "operator 3");
    assert_bad(compact, keep, 7, "test 7");
    assert_bad(masked, keep, TW_KEEP_LESS, "TW_KEEP_MASK");
    assert_bad(pairs, value_size, 2, "not 2");
}

static void missing_arrays(void **state) {
    for (int i = 0; i < TW_COUNT(all); i++)
        assert_bad(*all[i], input, NULL, "are NULL");
    assert_bad(scan, output, NULL, "outputs are NULL");
    assert_bad(compact, kept, NULL, "count are NULL");
    assert_bad(masked, extra, NULL, "mask are NULL");
    assert_bad(sort, output, NULL, "sorted keys are NULL");
    assert_bad(pairs, extra, NULL, "the values are NULL");
    assert_bad(pairs, second, NULL, "sorted values are NULL");
    assert_refused(tw_sort_indices(context, TW_MEMORY_HOST, TW_INT64, 4, rows[INPUT], rows[OUTPUT],
                                   NULL, NULL),
                   TW_ERROR_ARGUMENT, "indices are NULL");
    assert_refused(tw_compact(context, TW_MEMORY_HOST, TW_INT64, 4, rows[INPUT], NULL, NULL),
                   TW_ERROR_ARGUMENT, "results are NULL");
    assert_untouched();
}

/* Whether a call has an array, and it is not one of bytes. */
static bool has_words(const call *good, int array) {
    return good->arrays[array] && (good != &masked || array != EXTRA);
}

static void misaligned_arrays(void **state) {
    for (int i = 0; i < TW_COUNT(all); i++)
        for (int a = 0; a < ARRAYS; a++)
            if (has_words(all[i], a))
                assert_bad(*all[i], arrays[a], (char *)rows[a] + 4, "aligned to 8");
    call cut = scan;
    cut.segments = 2;
    int64_t room[4];
    memcpy((char *)room + 4, (const int64_t[]){0, 1, 4}, 3 * sizeof *room);
    assert_bad(cut, arrays[OFFSETS], (char *)room + 4, "aligned to 8");
}

static void overlapping_arrays(void **state) {
    for (int i = 0; i < TW_COUNT(all); i++)
        for (int output = OUTPUT; output < ARRAYS; output++)
            for (int other = 0; other < OUTPUT; other++)
                if (all[i]->arrays[output] && has_words(all[i], other))
                    assert_bad(*all[i], arrays[output], rows[other] + 3, "overlap");
    assert_bad(scan, input, rows[OUTPUT] + 3, "outputs overlap the inputs");
    assert_bad(compact, output, rows[INPUT], "values overlap the inputs");
    assert_bad(compact, second, rows[OUTPUT], "overlap");
    assert_bad(compact, kept, rows[SECOND], "overlap");
    assert_bad(masked, extra, rows[OUTPUT] + 3, "mask");
    assert_bad(indices, second, rows[INPUT], "indices overlap the keys");
    assert_bad(pairs, second, rows[INPUT], "sorted values overlap the keys");
    assert_bad(pairs, second, rows[OUTPUT] + 3, "overlap");
    assert_bad(pairs, output, rows[EXTRA], "sorted keys overlap the values");
}

static void bad_segments(void **state) {
    for (int i = 0; i < WITH_SEGMENTS; i++) {
        int64_t offsets[] = {0, 1, 3, 4};
        call cut = *all[i];
        cut.offsets = offsets;
        cut.segments = 3;
        assert_bad(cut, output, offsets, "overlap the offsets");
        assert_bad(cut, offsets, NULL, "offsets are NULL");
        assert_bad(cut, segments, 0, "into 0 segments");
        assert_bad(cut, segments, -1, "into -1 segments");
        assert_bad(cut, segments, 1, "from 0 to 1");
        assert_bad(cut, offsets, ARRAY(int64_t, (1, 1, 3, 4)), "from 1 to 4");
        assert_bad(cut, offsets, ARRAY(int64_t, (0, 1, 3, 5)), "from 0 to 5");
        assert_bad(cut, offsets, ARRAY(int64_t, (0, 3, 1, 4)), "fall at segment 1");
        assert_bad(cut, offsets, ARRAY(int64_t, (0, INT64_MIN, 3, 4)), "fall at segment 0");
        assert_bad(cut, offsets, ARRAY(int64_t, (0, 1, INT64_MAX, 4)), "fall at segment 2");
    }
}

/* Structs that are a field shorter than they ever were, or longer than the library knows. */
static void bad_struct_sizes(void **state) {
    for (int change = -8; change <= 8; change += 16) {
        const tw_scan_options scanning = {.size = sizeof scanning + change -
                                                  (change < 0) * sizeof(void *)};
        const tw_sort_options sorting = {.size = sizeof sorting + change};
        const tw_compact_options keeping = {.size = sizeof keeping + change};
        tw_compact_results results = {sizeof results, rows[KEPT], rows[OUTPUT], NULL};
#define ITEMS context, TW_MEMORY_HOST, TW_INT64, 4, rows[INPUT]
        assert_refused(tw_scan(ITEMS, rows[OUTPUT], &scanning), TW_ERROR_ARGUMENT,
                       "tw_scan_options");
        assert_refused(tw_sort(ITEMS, rows[OUTPUT], &sorting), TW_ERROR_ARGUMENT,
                       "tw_sort_options");
        assert_refused(tw_compact(ITEMS, &keeping, &results), TW_ERROR_ARGUMENT,
                       "tw_compact_options");
        results.size += change;
        assert_refused(tw_compact(ITEMS, NULL, &results), TW_ERROR_ARGUMENT, "tw_compact_results");
        assert_untouched();
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(bad_numbers, fill_rows),
        cmocka_unit_test_setup(missing_arrays, fill_rows),
        cmocka_unit_test_setup(misaligned_arrays, fill_rows),
        cmocka_unit_test_setup(overlapping_arrays, fill_rows),
        cmocka_unit_test_setup(bad_segments, fill_rows),
        cmocka_unit_test_setup(bad_struct_sizes, fill_rows),
        cmocka_unit_test_setup(the_unspoiled_calls_work, fill_rows),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
