/* Sorts whose answers are known without the reference, on every variant. */
#include <float.h>
#include <math.h>

#include "call.h"

static void *gather(const void *items, int size, const int64_t *indices, int64_t count) {
    char *gathered = allocate((size_t)(count * size));
    for (int64_t i = 0; i < count; i++)
        memcpy(gathered + i * size, (const char *)items + indices[i] * size, (size_t)size);
    return gathered;
}

/* Checks keys alone, indices, and values of both sizes, with and without the sorted keys. */
static void check(call test, const int64_t *indices) {
    test.operation = "sort";
    void *sorted = gather(test.input, tw_type_size(test.type), indices, test.count);
    uint64_t *values = allocate((size_t)test.count * sizeof *values);
    for (int64_t i = 0; i < test.count; i++)
        values[i] = hash(i);
    test.output = sorted;
    assert_answer(&test);
    for (test.value_size = 0; test.value_size <= 8; test.value_size += 4) {
        void *moved = gather(values, test.value_size, indices, test.count);
        test.extra = test.value_size ? values : NULL;
        test.second = test.value_size ? moved : indices;
        test.output = sorted;
        assert_answer(&test);
        test.output = NULL;
        assert_answer(&test);
        free(moved);
    }
    free(sorted);
    free(values);
}

/* CHECK(type, C type, (keys), (indices upward), (indices downward), other fields of the call) */
#define CHECK(of_type, item, keys, upward, downward, ...)                                          \
    for (int down = 0; down < 2; down++)                                                           \
    check((call){NULL, of_type, .count = LENGTH_OF(item, keys), .input = ARRAY(item, keys),        \
                 .descending = down, __VA_ARGS__},                                                 \
          (const int64_t *[]){ARRAY(int64_t, upward), ARRAY(int64_t, downward)}[down])

#define WHOLE .segments = 0

#define CHECK_EXTREMES(type, item, least, most)                                                    \
    CHECK(type, item, (5, most, least, 5, 1, most, least), (2, 6, 4, 0, 3, 1, 5),                  \
          (1, 5, 0, 3, 4, 2, 6), WHOLE)

static void equal_keys_keep_their_order_in_every_type(void **state) {
    CHECK_EXTREMES(TW_INT32, int32_t, INT32_MIN, INT32_MAX);
    CHECK_EXTREMES(TW_UINT32, uint32_t, 0, UINT32_MAX);
    CHECK_EXTREMES(TW_INT64, int64_t, INT64_MIN, INT64_MAX);
    CHECK_EXTREMES(TW_UINT64, uint64_t, 0, UINT64_MAX);
    CHECK_EXTREMES(TW_FLOAT32, float, -INFINITY, INFINITY);
    CHECK_EXTREMES(TW_FLOAT64, double, -INFINITY, INFINITY);
    CHECK(TW_INT64, int64_t, (1LL << 32, -1, UINT32_MAX), (1, 2, 0), (0, 2, 1), WHOLE);
    CHECK(TW_UINT32, uint32_t, (7), (0), (0), WHOLE);
}

#define CHECK_SPECIAL_FLOATS(type, item, odd_nan, tiny)                                            \
    CHECK(type, item, (0.0, -0.0, 0.0), (0, 1, 2), (0, 1, 2), WHOLE);                              \
    CHECK(type, item, (-0.0, tiny, -1, 0.0, -(tiny), -2), (5, 2, 4, 0, 3, 1), (1, 0, 3, 4, 2, 5),  \
          WHOLE);                                                                                  \
    CHECK(type, item, (odd_nan, INFINITY, -NAN, -INFINITY, NAN, 1), (3, 5, 1, 0, 2, 4),            \
          (1, 5, 3, 0, 2, 4), WHOLE)

static void zeros_are_equal_and_nans_come_last(void **state) {
    CHECK_SPECIAL_FLOATS(TW_FLOAT32, float, nanf("7"), FLT_TRUE_MIN);
    CHECK_SPECIAL_FLOATS(TW_FLOAT64, double, nan("7"), DBL_TRUE_MIN);
}

static void segments_are_sorted_alone(void **state) {
#define CUT .offsets = (const int64_t[]){0, 0, 2, 2, 2, 3, 7, 7}, .segments = 7
    CHECK(TW_INT32, int32_t, (9, 8, 7, 2, -1, 2, 3), (1, 0, 2, 4, 3, 5, 6), (0, 1, 2, 6, 3, 5, 4),
          CUT);
    CHECK(TW_FLOAT64, double, (NAN, 8, NAN, 0.0, -1, -0.0, 3), (1, 0, 2, 4, 3, 5, 6),
          (1, 0, 2, 6, 3, 5, 4), CUT);
}

/* The keys of each segment fall in pairs of equal ones, so the pairs swap ends. */
static void a_few_long_segments_among_many_tiny_ones(void **state) {
    enum { SEGMENTS = 1500, LONG = 9002, ROOM = 6 * SEGMENTS + 3 * LONG };
    static int64_t offsets[SEGMENTS + 1];
    static int64_t indices[ROOM];
    static int32_t keys[ROOM];
    for (int s = 0; s < SEGMENTS; s++) {
        const int64_t length = s % 500 == 250 ? LONG : s % 4 * 2;
        offsets[s + 1] = offsets[s] + length;
        for (int64_t i = 0; i < length; i++) {
            keys[offsets[s] + i] = (int32_t)(-(offsets[s] + i) / 2);
            indices[offsets[s] + i] = offsets[s + 1] - 1 - (i ^ 1);
        }
    }
    check((call){NULL, TW_INT32, .count = offsets[SEGMENTS], .input = keys, .offsets = offsets,
                 .segments = SEGMENTS},
          indices);
}

/* Keys that are a function of a small rank. Wide ones differ only in bits that a tag cannot hold.
 */
static void check_ranks(const int *ranks, int64_t count, const int64_t *offsets, int64_t segments) {
    enum { RANKS = 1 << 16 };
    int64_t *indices = allocate((size_t)count * sizeof *indices);
    int64_t *wide = allocate((size_t)count * sizeof *wide);
    float *floats = allocate((size_t)count * sizeof *floats);
    for (int64_t i = 0; i < count; i++) {
        wide[i] = ranks[i] + (ranks[i] > 9 ? INT64_MAX - RANKS : 0);
        floats[i] = ranks[i] == 5 && i % 2 ? -0.0F : (float)(ranks[i] - 5);
        indices[i] = (int64_t)ranks[i] << 24 | i;
    }
    const tw_sort_options options = {sizeof options, 0, {offsets, segments}};
    tw_context *plain = tw_create();
    assert_int_equal(tw_force_variant(plain, "sort", "reference"), TW_OK);
    assert_int_equal(tw_sort(plain, TW_MEMORY_HOST, TW_INT64, count, indices, indices, &options),
                     TW_OK);
    tw_destroy(plain);
    for (int64_t i = 0; i < count; i++)
        indices[i] %= 1 << 24;
    const void *const inputs[] = {ranks, wide, floats};
    const tw_type types[] = {TW_INT32, TW_INT64, TW_FLOAT32};
    for (int i = 0; i < 3; i++)
        check((call){NULL, types[i], .count = count, .input = inputs[i], .offsets = offsets,
                     .segments = segments},
              indices);
    free(indices), free(wide), free(floats);
}

/* Enough of each length to fill a vector's lanes and leave a few, or nearly to fill them. */
static void short_segments_of_every_length(void **state) {
    enum { LONGEST = 178, MOST_EACH = 18 };
    static int64_t offsets[(LONGEST + 1) * MOST_EACH + 1];
    static int ranks[LONGEST * LONGEST * MOST_EACH];
    int64_t segments = 0;
    for (int length = 0; length <= LONGEST; length++)
        for (int i = length % 3 ? MOST_EACH : 7; i > 0; i--, segments++)
            offsets[segments + 1] = offsets[segments] + length;
    for (int64_t i = 0; i < offsets[segments]; i++)
        ranks[i] = (int)(hash(i) % 40) + (i % 2048 < 1024 ? 0 : 6);
    check_ranks(ranks, offsets[segments], offsets, segments);
}

/* Rising, falling and constant keys, with ties; and the same but for one key at either end. */
static void keys_in_order_or_nearly(void **state) {
    enum { COUNT = 1031 };
    int ranks[COUNT];
    for (int shape = 0; shape < 9; shape++) {
        for (int i = 0; i < COUNT; i++)
            ranks[i] = (const int[]){i / 3, (COUNT - i) / 3, 7}[shape % 3];
        if (shape >= 3)
            ranks[shape < 6 ? 0 : COUNT - 1] = 20;
        check_ranks(ranks, COUNT, NULL, 0);
    }
}

/* One to five runs of uneven lengths, in every mix of directions. The third has no ties. */
static void a_few_long_runs(void **state) {
    static const int ends[] = {2500, 4099, 4100 + 4096, 8200, 9001};
    static int ranks[9001];
    for (int runs = 1; runs <= 5; runs++) {
        for (int falling = 0; falling < 1 << runs; falling += runs < 3 ? 1 : 2 * runs - 1) {
            for (int run = 0, i = 0; run < runs; run++)
                for (const int first = i; i < ends[run]; i++)
                    ranks[i] =
                        (falling >> run & 1 ? ends[run] - 1 - i : i - first) / (run == 2 ? 1 : 3);
            check_ranks(ranks, ends[runs - 1], NULL, 0);
        }
    }
}

/* As words they rise throughout, from -NaN to NaN. */
static void nans_at_the_ends_of_a_run(void **state) {
    CHECK(TW_FLOAT64, double, (-NAN, -1, 2, NAN), (1, 2, 0, 3), (2, 1, 0, 3), WHOLE);
    CHECK(TW_FLOAT32, float, (2, 0.0, -0.0, -1), (3, 1, 2, 0), (0, 1, 2, 3), WHOLE);
}

static void two_values_and_a_last_one(void **state) {
    enum { COUNT = 8195 };
    static int ranks[COUNT];
    for (int last = 3; last <= 5; last++) {
        for (int i = 0; i < COUNT; i++)
            ranks[i] = (i + last) % 3 ? 3 : 12;
        ranks[COUNT - 1] = last;
        check_ranks(ranks, COUNT, NULL, 0);
    }
}

/* Runs turn at the seams of parts and within them, and ties reach across both. */
static void threads_share_runs(void **state) {
    enum { COUNT = 5 * 16384 * 4 };
    static int32_t keys[COUNT];
    static int64_t indices[COUNT];
    tw_context *own = tw_create();
    assert_int_equal(tw_force_variant(own, "sort", "portable-quicksort:threads=2"), TW_OK);
    for (int runs = 1; runs <= 3; runs++) {
        for (int i = 0; i < COUNT; i++)
            keys[i] = -(i % ((COUNT + runs - 1) / runs)) / 7;
        assert_int_equal(
            tw_sort_indices(own, TW_MEMORY_HOST, TW_INT32, COUNT, keys, NULL, indices, NULL),
            TW_OK);
        for (int i = 1; i < COUNT; i++)
            assert_true((int64_t)keys[indices[i - 1]] * COUNT + indices[i - 1] <
                        (int64_t)keys[indices[i]] * COUNT + indices[i]);
    }
    tw_destroy(own);
}

/* Each of four parts rises, and the seams between them do not. */
static void threads_see_the_seams_of_their_parts(void **state) {
    enum { PART = 16384, COUNT = 4 * PART };
    static int32_t keys[COUNT];
    tw_context *own = tw_create();
    assert_int_equal(tw_force_variant(own, "sort", "portable-quicksort:threads=2"), TW_OK);
    for (int period = PART; period <= COUNT; period *= 4) {
        for (int descending = 0; descending < 2; descending++) {
            for (int i = 0; i < COUNT; i++)
                keys[i] = i % period;
            const tw_sort_options options = {sizeof options, descending, {0}};
            assert_int_equal(tw_sort(own, TW_MEMORY_HOST, TW_INT32, COUNT, keys, keys, &options),
                             TW_OK);
            for (int i = 0; i < COUNT; i++)
                assert_int_equal(keys[descending ? COUNT - 1 - i : i], i / (COUNT / period));
        }
    }
    tw_destroy(own);
}

static void no_items(void **state) {
    assert_ok(tw_sort(context, TW_MEMORY_HOST, TW_INT32, 0, NULL, NULL, NULL));
    check((call){.type = TW_FLOAT64, .input = ""}, (const int64_t[]){0});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_keys_keep_their_order_in_every_type),
        cmocka_unit_test(zeros_are_equal_and_nans_come_last),
        cmocka_unit_test(segments_are_sorted_alone),
        cmocka_unit_test(a_few_long_segments_among_many_tiny_ones),
        cmocka_unit_test(short_segments_of_every_length),
        cmocka_unit_test(keys_in_order_or_nearly),
        cmocka_unit_test(a_few_long_runs),
        cmocka_unit_test(nans_at_the_ends_of_a_run),
        cmocka_unit_test(two_values_and_a_last_one),
        cmocka_unit_test(threads_share_runs),
        cmocka_unit_test(threads_see_the_seams_of_their_parts),
        cmocka_unit_test(no_items),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
