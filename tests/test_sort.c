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
        cmocka_unit_test(no_items),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
