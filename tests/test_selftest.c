/* The self-test passes on this device. */
#include "support.h"

static void count_verdict(void *user, const tw_variant_info *variant, tw_verdict verdict,
                          int checks, const char *detail) {
    if (verdict == TW_FAILED)
        print_error("%s\n", detail);
    assert_int_equal(verdict == TW_SKIPPED, !variant->available);
    assert_true(verdict != TW_PASSED || checks > 0);
    ((int *)user)[verdict]++;
}

static void every_variant_agrees_with_the_reference(void **state) {
    int verdicts[3] = {0};
    assert_ok(tw_selftest(context, 2026, count_verdict, verdicts));
    assert_true(verdicts[TW_PASSED] >= 3);
    assert_int_equal(verdicts[TW_FAILED], 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_agrees_with_the_reference)};
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
