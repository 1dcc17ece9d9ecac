/* Scans whose answers are known without the reference, on every variant. */
#include <float.h>
#include <math.h>

#include "call.h"

/* CHECK(type, C type, (inputs), (outputs), other fields of the call) */
#define CHECK(of_type, item, inputs, outputs, ...)                                                 \
    assert_answer(&(call){"scan", of_type, .count = LENGTH_OF(item, inputs),                       \
                          .input = ARRAY(item, inputs), .output = ARRAY(item, outputs),            \
                          __VA_ARGS__})

#define SUM .op = TW_SCAN_SUM
#define LOWEST .op = TW_SCAN_MIN
#define HIGHEST .op = TW_SCAN_MAX
#define EXCLUSIVE .exclusive = true

#define CHECK_SMALL_NUMBERS(type, item, least, most)                                               \
    CHECK(type, item, (3, 1, 4, 1, 5), (3, 4, 8, 9, 14), SUM);                                     \
    CHECK(type, item, (3, 1, 4, 1, 5), (0, 3, 4, 8, 9), SUM, EXCLUSIVE);                           \
    CHECK(type, item, (3, 4, 1, least, most), (3, 3, 1, least, least), LOWEST);                    \
    CHECK(type, item, (3, 4, 1, least, most), (most, 3, 3, 1, least), LOWEST, EXCLUSIVE);          \
    CHECK(type, item, (3, 1, 4, most, least), (3, 3, 4, most, most), HIGHEST);                     \
    CHECK(type, item, (3, 1, 4, most, least), (least, 3, 3, 4, most), HIGHEST, EXCLUSIVE);         \
    CHECK(type, item, (most, most), (most, most), LOWEST);                                         \
    CHECK(type, item, (least, least), (least, least), HIGHEST)

static void every_operator_on_every_type(void **state) {
    CHECK_SMALL_NUMBERS(TW_INT32, int32_t, INT32_MIN, INT32_MAX);
    CHECK_SMALL_NUMBERS(TW_UINT32, uint32_t, 0, UINT32_MAX);
    CHECK_SMALL_NUMBERS(TW_INT64, int64_t, INT64_MIN, INT64_MAX);
    CHECK_SMALL_NUMBERS(TW_UINT64, uint64_t, 0, UINT64_MAX);
    CHECK_SMALL_NUMBERS(TW_FLOAT32, float, -INFINITY, INFINITY);
    CHECK_SMALL_NUMBERS(TW_FLOAT64, double, -INFINITY, INFINITY);
}

static void integer_sums_wrap(void **state) {
    CHECK(TW_INT32, int32_t, (INT32_MAX, 1, -2), (INT32_MAX, INT32_MIN, INT32_MAX - 1), SUM);
    CHECK(TW_INT64, int64_t, (INT64_MAX, 1, -2), (INT64_MAX, INT64_MIN, INT64_MAX - 1), SUM);
    CHECK(TW_UINT32, uint32_t, (UINT32_MAX, 3), (UINT32_MAX, 2), SUM);
    CHECK(TW_UINT64, uint64_t, (UINT32_MAX, 1, UINT64_MAX), (UINT32_MAX, 1ULL << 32, UINT32_MAX),
          SUM);
}

#define CHECK_SPECIAL_FLOATS(type, item, odd_nan, tiny)                                            \
    CHECK(type, item, (-0.0, -0.0, 0.0, -0.0), (-0.0, -0.0, 0.0, 0.0), SUM);                       \
    CHECK(type, item, (-0.0, -0.0, 1), (0.0, -0.0, -0.0), SUM, EXCLUSIVE);                         \
    CHECK(type, item, (0.0, -0.0, 0.0, -1, -2), (0.0, -0.0, -0.0, -1, -2), LOWEST);                \
    CHECK(type, item, (-2, -1, -0.0, 0.0, -0.0), (-2, -1, -0.0, 0.0, 0.0), HIGHEST);               \
    CHECK(type, item, (tiny, tiny), (tiny, 2 * (tiny)), SUM);                                      \
    CHECK(type, item, (1, INFINITY, -INFINITY, 1), (1, INFINITY, NAN, NAN), SUM);                  \
    CHECK(type, item, (odd_nan, 1), (NAN, NAN), SUM);                                              \
    CHECK(type, item, (1, odd_nan, -INFINITY), (1, NAN, NAN), LOWEST);                             \
    CHECK(type, item, (1, odd_nan, INFINITY), (1, NAN, NAN), HIGHEST);                             \
    CHECK(type, item, (odd_nan, 1, 2), (-INFINITY, NAN, NAN), HIGHEST, EXCLUSIVE)

static void zeros_infinities_and_nans(void **state) {
    CHECK_SPECIAL_FLOATS(TW_FLOAT32, float, -nanf("7"), FLT_TRUE_MIN);
    CHECK_SPECIAL_FLOATS(TW_FLOAT64, double, -nan("7"), DBL_TRUE_MIN);
}

static void float32_sums_are_kept_in_float64(void **state) {
    CHECK(TW_FLOAT32, float, (0x1p24F, 1, -0x1p24F), (0x1p24F, 0x1p24F, 1), SUM);
    CHECK(TW_FLOAT32, float, (FLT_MAX, FLT_MAX, -FLT_MAX), (FLT_MAX, INFINITY, FLT_MAX), SUM);
}

static void segments_start_afresh(void **state) {
#define CUT .offsets = (const int64_t[]){0, 0, 2, 2, 2, 3, 6, 6}, .segments = 7
    CHECK(TW_INT32, int32_t, (1, 2, 3, 4, 5, 6), (1, 3, 3, 4, 9, 15), SUM, CUT);
    CHECK(TW_UINT64, uint64_t, (1, 2, 3, 4, 5, 6), (0, 1, 0, 0, 4, 9), SUM, EXCLUSIVE, CUT);
    CHECK(TW_INT64, int64_t, (1, 2, 3, 5, 4, 6), (1, 1, 3, 5, 4, 4), LOWEST, CUT);
    CHECK(TW_FLOAT32, float, (NAN, 9, 3, 2, 1, 6), (-INFINITY, NAN, -INFINITY, -INFINITY, 2, 2),
          HIGHEST, EXCLUSIVE, CUT);
    CHECK(TW_FLOAT64, double, (INFINITY, NAN, -0.0, 1, 2, 3), (INFINITY, NAN, -0.0, 1, 3, 6), SUM,
          CUT);
}

/* The order of additions, stated in another way than the reference's: a range is split at its
 * roundest inner position. Values before `start` count as -0. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static double sum_of(const double *values, int start, int first, int end) {
    if (end <= start)
        return -0.0;
    if (end - first == 1)
        return values[first];
    int split = end & (end - 1);
    if (split <= first)
        split = (first + end) / 2;
    return sum_of(values, start, first, split) + sum_of(values, start, split, end);
}

static void check_order(const double *values, int count, const int64_t *offsets, int segments) {
    double *sums = allocate((size_t)count * sizeof *sums);
    float *narrow = allocate((size_t)count * 2 * sizeof *narrow);
    int unlike_serial = 0;
    for (int s = 0; s < segments; s++) {
        double serial = 0;
        for (int i = (int)offsets[s]; i < offsets[s + 1]; i++) {
            sums[i] = sum_of(values, (int)offsets[s], 0, i + 1);
            narrow[i] = (float)values[i];
            narrow[count + i] = (float)sums[i];
            serial += values[i];
            unlike_serial += (float)serial != (float)sums[i];
        }
    }
    assert_true(unlike_serial > count / 10);
    call answer = {
        "scan",         TW_FLOAT64,          .count = count, .input = values, .offsets = offsets,
        .output = sums, .segments = segments};
    for (int repeat = 0; repeat < 3; repeat++)
        assert_answer(&answer);
    answer.type = TW_FLOAT32;
    answer.input = narrow;
    answer.output = narrow + count;
    assert_answer(&answer);
    free(sums);
    free(narrow);
}

static void float_sums_follow_one_order(void **state) {
    /* From the left, each 1 would be lost. */
    CHECK(TW_FLOAT64, double, (0x1p53, 1, 1, 1), (0x1p53, 0x1p53, 0x1p53, 0x1p53 + 2), SUM);

    /* Large values soon cancel, so what they round away shows in float32 too. */
    enum { COUNT = 4500 };
    static double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i % 5 == 1 ? 0x1p45 : i % 5 == 3 ? -0x1p45 : (float)(int32_t)hash(i) * 0x1p-30F;
    check_order(values, COUNT, (const int64_t[]){0, COUNT}, 1);
    check_order(values, COUNT, (const int64_t[]){0, 5, 5, 35, 1020, 1025, 4095, COUNT}, 7);
}

static void no_items(void **state) {
    assert_ok(tw_scan(context, TW_MEMORY_HOST, TW_INT32, 0, NULL, NULL, NULL));
    assert_answer(&(call){"scan", TW_INT32, .count = 0, .input = "",
                          .offsets = (const int64_t[]){0, 0, 0}, .output = "", .segments = 2});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_on_every_type),
        cmocka_unit_test(integer_sums_wrap),
        cmocka_unit_test(zeros_infinities_and_nans),
        cmocka_unit_test(float32_sums_are_kept_in_float64),
        cmocka_unit_test(segments_start_afresh),
        cmocka_unit_test(float_sums_follow_one_order),
        cmocka_unit_test(no_items),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
