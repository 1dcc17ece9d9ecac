/* Bad searches, matrices and alignments are refused by name. */
#include <math.h>

#include "support.h"

static const int64_t offsets[] = {0, 2, 4, 6};
static const tw_strings three = {"aabbcc", offsets, 3};

static int count_and_stop(void *count, const tw_hits *hits) {
    *(int64_t *)count += hits->count;
    return 1;
}

static tw_status search(const tw_strings *targets, tw_search_options options) {
    int64_t count = 0;
    options.size = sizeof options;
    const tw_status status =
        tw_search(context, TW_MEMORY_HOST, &three, targets, &options, count_and_stop, &count);
    assert_int_equal(count > 0, status == TW_CANCELLED);
    return status;
}

static void bad_searches(void **state) {
    const tw_search_options plain = TW_SEARCH_OPTIONS_INIT;
    assert_refused(search(&three, plain), TW_CANCELLED, "cancelled");
    assert_ok(search(&(tw_strings){NULL, NULL, 0}, plain));
    assert_refused(search(&(tw_strings){"aabbcc", (int64_t[]){0, 4, 2, 6}, 3}, plain),
                   TW_ERROR_ARGUMENT, "target 1");
    assert_refused(search(&(tw_strings){"aabbcc", offsets, TW_MAX_STRINGS + 1}, plain),
                   TW_ERROR_LIMIT, "target");
    assert_refused(search(NULL, (tw_search_options){.top = -1}), TW_ERROR_ARGUMENT, "top");
    assert_refused(search(NULL, (tw_search_options){.least_similarity = NAN}), TW_ERROR_ARGUMENT,
                   "similarity");
    assert_refused(search(NULL, (tw_search_options){.swaps = 1, .cigars = 1}), TW_ERROR_ARGUMENT,
                   "swap");
    assert_refused(
        search(NULL, (tw_search_options){.symbols = TW_SYMBOLS_UINT32, .both_strands = 1}),
        TW_ERROR_ARGUMENT, "reverse strand");
    assert_refused(search(NULL, (tw_search_options){.symbols = TW_SYMBOLS_UINT32, .iupac = 1}),
                   TW_ERROR_ARGUMENT, "IUPAC");
    assert_refused(tw_search(context, TW_MEMORY_HOST, &three, NULL, NULL, NULL, NULL),
                   TW_ERROR_ARGUMENT, "callback");
}

/* Each pair as two digits, the last lowest. */
static int spell_pairs(void *spelt, const tw_hits *hits) {
    for (int64_t i = 0; i < hits->count; i++)
        *(int64_t *)spelt = 100 * *(int64_t *)spelt + 10 * hits->queries[i] + hits->targets[i];
    return 0;
}

static int64_t pairs_of(int64_t first, int64_t count, int64_t top) {
    const tw_search_options options = {sizeof options, .limit = 2, .top = top, .first_query = first,
                                       .query_count = count};
    int64_t spelt = 9;
    assert_ok(tw_search(context, TW_MEMORY_HOST, &three, NULL, &options, spell_pairs, &spelt));
    return spelt;
}

static void some_of_the_queries(void **state) {
    assert_int_equal(pairs_of(0, 0, 0), 9010212);
    assert_int_equal(pairs_of(0, 1, 0), 90102);
    assert_int_equal(pairs_of(1, 0, 0), 912);
    assert_int_equal(pairs_of(1, 1, 2), 91012);
    assert_int_equal(pairs_of(3, 0, 0), 9);
    assert_refused(search(NULL, (tw_search_options){.first_query = 2, .query_count = 2}),
                   TW_ERROR_ARGUMENT, "among the 3");
    assert_refused(search(NULL, (tw_search_options){.first_query = -1}), TW_ERROR_ARGUMENT,
                   "among the 3");
}

static void a_distance_never_wraps(void **state) {
    static const char zeros[256];
    const tw_strings query = {zeros, ARRAY(int64_t, (0, 256)), 1};
    const tw_strings empty = {zeros, ARRAY(int64_t, (0, 0)), 1};
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    uint16_t cell = 0;
    options.limit = 255;
    assert_refused(tw_edit_matrix(context, TW_MEMORY_HOST, &query, &empty, &options, 1, &cell),
                   TW_ERROR_LIMIT, "8 bits");
    assert_int_equal(cell, 0);
    assert_ok(tw_edit_matrix(context, TW_MEMORY_HOST, &query, &empty, &options, 2, &cell));
    assert_int_equal(cell, 256);
    uint8_t narrow = 0;
    options.limit = 254;
    assert_ok(tw_edit_matrix(context, TW_MEMORY_HOST, &query, &empty, &options, 1, &narrow));
    assert_int_equal(narrow, 255);
    assert_refused(tw_edit_matrix(context, TW_MEMORY_HOST, &query, &empty, NULL, 3, &cell),
                   TW_ERROR_ARGUMENT, "not 3");
    assert_refused(tw_edit_matrix(context, TW_MEMORY_HOST, &query, &empty, NULL, 2, NULL),
                   TW_ERROR_ARGUMENT, "NULL");
}

static void bad_alignments(void **state) {
    int64_t distances[3];
    const tw_edit_results results = {sizeof results, distances, NULL, NULL};
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.swaps = 1;
    tw_strings cigars;
    assert_refused(tw_align(context, TW_MEMORY_HOST, &three, &three, &options, &results, &cigars),
                   TW_ERROR_ARGUMENT, "swap");
    assert_refused(tw_align(context, TW_MEMORY_HOST, &three, &three, NULL, &results, NULL),
                   TW_ERROR_ARGUMENT, "CIGARs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_searches), cmocka_unit_test(some_of_the_queries),
        cmocka_unit_test(a_distance_never_wraps), cmocka_unit_test(bad_alignments)};
    open_context("cpu");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
