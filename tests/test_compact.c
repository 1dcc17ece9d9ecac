/* Compactions whose answers are known without the reference, on every variant. */
#include <math.h>

#include "call.h"

/* `verdicts` has a '+' for each input that `test` keeps. Checks every choice of outputs. */
static void check(call test, const char *verdicts) {
    const size_t size = (size_t)tw_type_size(test.type);
    int64_t indices[8];
    char values[sizeof indices];
    int64_t kept = 0;
    test.operation = "compact";
    test.count = (int64_t)strlen(verdicts);
    test.kept = &kept;
    size_t place = 0;
    for (const char *verdict = "+-"; *verdict; verdict++) {
        kept = (int64_t)place;
        for (size_t i = 0; verdicts[i]; i++) {
            if (verdicts[i] == *verdict) {
                memcpy(values + place * size, (const char *)test.input + i * size, size);
                indices[place++] = (int64_t)i;
            }
        }
    }
    for (int outputs = 0; outputs < 8; outputs++) {
        test.output = outputs & 1 ? values : NULL;
        test.second = outputs & 2 ? indices : NULL;
        test.partition = outputs & 4;
        assert_answer(&test);
    }
}

/* The verdicts are for !=, ==, <, <=, > and >=. */
static void check_comparisons(tw_type type, const void *input, tw_value value,
                              const char *const verdicts[6]) {
    for (tw_keep keep = TW_KEEP_NOT_EQUAL; keep <= TW_KEEP_GREATER_EQUAL; keep++)
        check((call){.type = type, .input = input, .keep = keep, .value = value}, verdicts[keep]);
}

#define CHECK(type, item, member, inputs, against, verdicts)                                       \
    check_comparisons(type, ARRAY(item, inputs), (tw_value){.member = (against)},                  \
                      ARRAY(char *const, verdicts))

#define CHECK_EXTREMES(type, item, member, least, most)                                            \
    CHECK(type, item, member, (most, 5, least, 6, 4), 5,                                           \
          ("+-+++", "-+---", "--+-+", "-++-+", "+--+-", "++-+-"));                                 \
    CHECK(type, item, member, (most, 5, least), least,                                             \
          ("++-", "--+", "---", "--+", "++-", "+++"));                                             \
    CHECK(type, item, member, (most, 5, least), most, ("-++", "+--", "-++", "+++", "---", "+--"))

static void every_comparison_on_every_type(void **state) {
    CHECK_EXTREMES(TW_INT32, int32_t, int32, INT32_MIN, INT32_MAX);
    CHECK_EXTREMES(TW_UINT32, uint32_t, uint32, 0, UINT32_MAX);
    CHECK_EXTREMES(TW_INT64, int64_t, int64, INT64_MIN, INT64_MAX);
    CHECK_EXTREMES(TW_UINT64, uint64_t, uint64, 0, UINT64_MAX);
    CHECK_EXTREMES(TW_FLOAT32, float, float32, -INFINITY, INFINITY);
    CHECK_EXTREMES(TW_FLOAT64, double, float64, -INFINITY, INFINITY);
}

#define CHECK_SPECIAL_FLOATS(type, item, member)                                                   \
    for (int sign = -1; sign <= 1; sign += 2)                                                      \
        CHECK(type, item, member, (NAN, -0.0, -1, 0.0, -NAN, 1), sign * 0.0F,                      \
              ("+-+-++", "-+-+--", "--+---", "-+++--", "-----+", "-+-+-+"));                       \
    CHECK(type, item, member, (NAN, 0, INFINITY), NAN, ("+++", "---", "---", "---", "---", "---"))

static void zeros_and_nans_compare_as_in_c(void **state) {
    CHECK_SPECIAL_FLOATS(TW_FLOAT32, float, float32);
    CHECK_SPECIAL_FLOATS(TW_FLOAT64, double, float64);
}

static void a_mask_decides(void **state) {
    call test = {.type = TW_INT32, .input = (const int32_t[]){5, 6, 7}, .keep = TW_KEEP_MASK};
    test.extra = (const uint8_t[]){1, 0, 1};
    check(test, "+-+");
    test.extra = (const uint8_t[]){0, 128, 2};
    check(test, "-++");
    assert_answer(&(call){"compact", TW_INT32, .count = 3, .extra = test.extra,
                          .second = (const int64_t[]){1, 2}, .kept = &(int64_t){2},
                          .keep = TW_KEEP_MASK});
}

static void by_default_zeros_are_dropped(void **state) {
    int64_t kept;
    double values[2];
    const tw_compact_results results = {sizeof results, &kept, values, NULL};
    assert_ok(tw_compact(context, TW_MEMORY_HOST, TW_FLOAT64, 4, (const double[]){0.0, 8, -0.0, -9},
                         NULL, &results));
    assert_int_equal(kept, 2);
    assert_memory_equal(values, ((double[]){8, -9}), sizeof values);
}

static void no_items(void **state) {
    check((call){.type = TW_INT64, .input = ""}, "");
    assert_answer(&(call){"compact", TW_INT32, .count = 0, .kept = &(int64_t){0}});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_comparison_on_every_type),
        cmocka_unit_test(zeros_and_nans_compare_as_in_c),
        cmocka_unit_test(a_mask_decides),
        cmocka_unit_test(by_default_zeros_are_dropped),
        cmocka_unit_test(no_items),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
