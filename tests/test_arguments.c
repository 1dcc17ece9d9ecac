/* Bad calls are refused by name, and harm nothing. */
#include "support.h"

static const int64_t offsets[] = {0, 2, 4, 6};
static int64_t distances[3];
static const tw_edit_results results = {sizeof results, distances, NULL, NULL};
static const tw_strings three = {"aabbcc", offsets, 3};

static tw_status batch(tw_strings queries, tw_strings targets) {
    return tw_edit_batch(context, TW_MEMORY_HOST, &queries, &targets, NULL, &results);
}

static tw_status with_options(tw_edit_options options) {
    return tw_edit_batch(context, TW_MEMORY_HOST, &three, &three, &options, &results);
}

static void bad_strings(void **state) {
    assert_refused(batch(three, (tw_strings){"aabb", offsets, 2}), TW_ERROR_ARGUMENT,
                   "3 queries and 2 targets");
    assert_refused(batch((tw_strings){"", offsets, -1}, (tw_strings){"aa", offsets, 1}),
                   TW_ERROR_ARGUMENT, "-1 queries");
    assert_refused(batch((tw_strings){NULL, offsets, 3}, three), TW_ERROR_ARGUMENT,
                   "symbols are NULL");
    assert_refused(batch(three, (tw_strings){"", NULL, 3}), TW_ERROR_ARGUMENT, "offsets");
    assert_refused(batch(three, (tw_strings){"aabbcc", (int64_t[]){0, 4, 2, 6}, 3}),
                   TW_ERROR_ARGUMENT, "target 1");
    assert_refused(batch((tw_strings){"aabbcc", (int64_t[]){-2, 2, 4, 6}, 3}, three),
                   TW_ERROR_ARGUMENT, "query 0");
    assert_refused(batch((tw_strings){"aabbcc", (int64_t[]){0, 2, 4, INT64_MAX}, 3}, three),
                   TW_ERROR_LIMIT, "query 2");
    assert_refused(tw_edit(context, "a", 1, "b", TW_MAX_LENGTH + 1, NULL, distances, NULL, NULL),
                   TW_ERROR_LIMIT, "target 0");
    assert_refused(tw_edit(context, "a", 1, "b", 1, NULL, NULL, NULL, NULL), TW_ERROR_ARGUMENT,
                   "distances");
    assert_refused(tw_edit_batch(context, TW_MEMORY_GPU, &three, &three, NULL, &results),
                   TW_ERROR_ARGUMENT, "GPU memory");

    assert_ok(batch((tw_strings){NULL, NULL, 0}, (tw_strings){NULL, NULL, 0}));
    assert_ok(batch(three, (tw_strings){"ab", offsets, 1}));
    assert_memory_equal(distances, ((int64_t[]){1, 1, 2}), sizeof distances);
    assert_string_equal(tw_message(context), "");
}

static void bad_options(void **state) {
    const size_t size = sizeof(tw_edit_options);
    assert_refused(with_options((tw_edit_options){0}), TW_ERROR_ARGUMENT, "INIT");
    assert_refused(with_options((tw_edit_options){.size = size + 8}), TW_ERROR_ARGUMENT,
                   "later version");
    assert_refused(with_options((tw_edit_options){.size = size, .mode = 3}), TW_ERROR_ARGUMENT,
                   "mode 3");
    assert_refused(with_options((tw_edit_options){.size = size, .symbols = 2}), TW_ERROR_ARGUMENT,
                   "symbol type 2");
    assert_refused(with_options((tw_edit_options){.size = size, .limit = -1}), TW_ERROR_ARGUMENT,
                   "negative");
}

static void bad_settings(void **state) {
    assert_int_equal(tw_set_threads(NULL, 1), TW_ERROR_ARGUMENT);
    assert_refused(tw_set_threads(context, -1), TW_ERROR_ARGUMENT, "threads");
    assert_refused(tw_set_device(context, 3, 0), TW_ERROR_ARGUMENT, "device");
    assert_int_equal(tw_set_device(context, TW_DEVICE_CUDA, 9999), TW_ERROR_NO_GPU);
    assert_ok(batch(three, three));
    assert_int_equal(tw_get_step(context, 0)->device, TW_DEVICE_CPU);
}

static void bad_variants(void **state) {
    assert_refused(tw_force_variant(context, "fold", "reference"), TW_ERROR_ARGUMENT,
                   "operation 'fold'");
    assert_refused(tw_force_variant(context, "edit", "portable"), TW_ERROR_ARGUMENT,
                   "no variant 'portable'");
    const char *const bad[] = {"portable-bands:",        "portable-bands:words",
                               "portable-bands:words=9", "portable-bands:words=1x",
                               "portable-bands:lanes=1", "cuda-warp:threads=2"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(tw_force_variant(context, "edit", bad[i]), TW_ERROR_ARGUMENT, "words=1|2");
    assert_ok(tw_force_variant(context, "edit", "cuda-warp"));
    assert_refused(batch(three, three), TW_ERROR_UNSUPPORTED, "cuda-warp");
    assert_ok(tw_force_variant(context, "edit", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_strings), cmocka_unit_test(bad_options),
                                       cmocka_unit_test(bad_settings),
                                       cmocka_unit_test(bad_variants)};
    open_context("cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
