/* Every GPU variant against the CPU's own choice, on arrays that keep the whole GPU busy. */
#include <malloc.h>

#include "recipe.h"

static void check(const recipe *recipes, int count) {
    const int64_t lengths[] = {5000011, 40000003};
    for (int r = 0; r < count; r++) {
        for (int i = 0; i < TW_COUNT(lengths); i++) {
            const call answer = draw_answer(&recipes[r], lengths[i], (uint64_t)r);
            assert_answer_in(&answer, TW_MEMORY_GPU);
            free_answer(&answer);
        }
    }
}

static void scans(void **state) {
    const recipe recipes[] = {
        {{"scan", .type = TW_UINT32, .exclusive = true}, .spread = UNIFORM},
        {{"scan", .type = TW_FLOAT32}, .spread = UNIFORM},
        {{"scan", .type = TW_FLOAT64, .exclusive = true}, .spread = UNIFORM},
        {{"scan", .type = TW_INT64, .op = TW_SCAN_MAX}, .spread = RISING},
        {{"scan", .type = TW_FLOAT64}, .cuts = LONG},
        {{"scan", .type = TW_FLOAT32, .exclusive = true}, .cuts = MIXED},
        {{"scan", .type = TW_INT32}, .cuts = LONG},
        {{"scan", .type = TW_FLOAT32, .op = TW_SCAN_MIN}, SPECIAL, .cuts = SHORT},
    };
    check(recipes, TW_COUNT(recipes));
}

static void compactions(void **state) {
    const recipe recipes[] = {
        {{"compact", .type = TW_INT32, .keep = TW_KEEP_MASK}, .spread = UNIFORM},
        {{"compact", .type = TW_UINT64, .keep = TW_KEEP_GREATER, .value = {1 << 30}},
         SKEWED,
         .indices = true},
        {{"compact", .type = TW_FLOAT32, .keep = TW_KEEP_LESS, .partition = true},
         SPECIAL,
         .indices = true},
    };
    check(recipes, TW_COUNT(recipes));
}

static void sorts(void **state) {
    const recipe recipes[] = {
        {{"sort", .type = TW_UINT32}, .spread = UNIFORM},
        {{"sort", .type = TW_INT64, .descending = true}, .spread = UNIFORM},
        {{"sort", .type = TW_INT32, .value_size = 4}, .spread = FEW},
        {{"sort", .type = TW_UINT64, .value_size = 8}, .spread = SKEWED},
        {{"sort", .type = TW_INT32, .descending = true}, .spread = RISING},
        {{"sort", .type = TW_UINT32}, CONSTANT, .indices = true},
        {{"sort", .type = TW_FLOAT32, .descending = true}, SPECIAL, .indices = true},
        {{"sort", .type = TW_INT64}, UNIFORM, .indices = true},
        {{"sort", .type = TW_FLOAT32, .value_size = 8}, .spread = RARELY_SPECIAL},
        {{"sort", .type = TW_FLOAT64, .value_size = 4}, .spread = UNIFORM},
        {{"sort", .type = TW_FLOAT64}, .spread = SPECIAL},
        {{"sort", .type = TW_FLOAT32}, .spread = RARELY_SPECIAL},
        {{"sort", .type = TW_FLOAT64, .descending = true}, .spread = RARELY_SPECIAL},
    };
    check(recipes, TW_COUNT(recipes));
}

static void segmented_sorts(void **state) {
    const recipe recipes[] = {
        {{"sort", .type = TW_UINT32}, .cuts = MIXED},
        {{"sort", .type = TW_INT32, .descending = true}, .cuts = TINY},
        {{"sort", .type = TW_INT32}, .cuts = SMALL},
        {{"sort", .type = TW_UINT32, .descending = true}, .cuts = SWELLING},
        {{"sort", .type = TW_FLOAT32}, SPECIAL, MIXED, .indices = true},
        {{"sort", .type = TW_INT64, .value_size = 4, .descending = true}, FEW, .cuts = LONG},
    };
    check(recipes, TW_COUNT(recipes));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scans), cmocka_unit_test(compactions),
                                       cmocka_unit_test(sorts), cmocka_unit_test(segmented_sorts)};
    open_context("cuda");
    /* Freed arrays are kept for reuse: fresh pages would take most of the time. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
