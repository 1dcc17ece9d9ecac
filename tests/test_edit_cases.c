/* Answers worked out by hand, on every variant. They also pin down the reference. */
#include <uchar.h>

#include "support.h"

typedef struct {
    const void *query;
    int64_t m;
    const void *target;
    int64_t n;
    tw_edit_options options;
    int64_t distance, start, end;
} known_case;

#define OVER TW_OVER_LIMIT, TW_OVER_LIMIT, TW_OVER_LIMIT
#define TEXT(string) string, sizeof(string) / sizeof((string)[0]) - 1
#define BYTES(mode, limit)                                                                         \
    { sizeof(tw_edit_options), TW_EDIT_##mode, TW_SYMBOLS_BYTES, limit, 0, 0 }
#define POINTS(mode)                                                                               \
    { sizeof(tw_edit_options), TW_EDIT_##mode, TW_SYMBOLS_UINT32, TW_NO_LIMIT, 0, 0 }

static void check_on_every_variant(const known_case *known) {
    int ran = 0;
    const char *variant;
    for (int turn = 0; (variant = force_next_variant("edit", &turn));) {
        int64_t found[3] = {-7, -7, -7};
        tw_status status = tw_edit(context, known->query, known->m, known->target, known->n,
                                   &known->options, &found[0], &found[1], &found[2]);
        if (!accepted(status))
            continue;
        if (found[0] != known->distance || found[1] != known->start || found[2] != known->end)
            fail_msg("%s, lengths %ld and %ld: %ld at [%ld, %ld), not %ld at [%ld, %ld)", variant,
                     known->m, known->n, found[0], found[1], found[2], known->distance,
                     known->start, known->end);
        ran++;
    }
    assert_true(ran >= 1);
}

static void small_cases(void **state) {
    const known_case cases[] = {
        {TEXT("kitten"), TEXT("sitting"), BYTES(GLOBAL, TW_NO_LIMIT), 3, 0, 7},
        {TEXT("sitting"), TEXT("kitten"), BYTES(GLOBAL, 3), 3, 0, 6},
        {TEXT("kitten"), TEXT("sitting"), BYTES(GLOBAL, 2), OVER},
        {TEXT("same"), TEXT("same"), BYTES(GLOBAL, 0), 0, 0, 4},
        {TEXT("a"), TEXT("A"), BYTES(GLOBAL, TW_NO_LIMIT), 1, 0, 1},
        {TEXT("ANA"), TEXT("ACA"), BYTES(GLOBAL, TW_NO_LIMIT), 1, 0, 3},
        {TEXT("\0\xFF"), TEXT("\x80\x7F"), BYTES(GLOBAL, TW_NO_LIMIT), 2, 0, 2},
        /* An empty string is no exception to the limit. */
        {TEXT("ACGT"), TEXT(""), BYTES(GLOBAL, 1), OVER},
        {TEXT(""), TEXT("ACGT"), BYTES(GLOBAL, 1), OVER},
        {TEXT("ACGT"), TEXT(""), BYTES(PREFIX, 1), OVER},
        {TEXT("ACGT"), TEXT(""), BYTES(INFIX, 3), OVER},
        {TEXT("ACGT"), TEXT(""), BYTES(GLOBAL, TW_NO_LIMIT), 4, 0, 0},
        {TEXT("ACGT"), NULL, 0, BYTES(INFIX, 4), 4, 0, 0},
        {TEXT(""), TEXT("ACGT"), BYTES(GLOBAL, 4), 4, 0, 4},
        {TEXT(""), TEXT("ACGT"), BYTES(INFIX, 0), 0, 0, 0},
        {NULL, 0, NULL, 0, BYTES(GLOBAL, 0), 0, 0, 0},
        {TEXT("ACT"), TEXT("ACTGGG"), BYTES(PREFIX, TW_NO_LIMIT), 0, 0, 3},
        {TEXT("ACT"), TEXT("GGACT"), BYTES(PREFIX, TW_NO_LIMIT), 2, 0, 5},
        {TEXT("ATGC"), TEXT("ATGTATGC"), BYTES(INFIX, 1), 0, 4, 8},
        /* Ties: the lowest end, and then the highest start. */
        {TEXT("ATGC"), TEXT("ATGTATG"), BYTES(INFIX, TW_NO_LIMIT), 1, 0, 3},
        {TEXT("ACGT"), TEXT("TTCGTT"), BYTES(INFIX, TW_NO_LIMIT), 1, 2, 5},
        {TEXT("AAA"), TEXT("CCCC"), BYTES(INFIX, TW_NO_LIMIT), 3, 0, 0},
        {TEXT(U"á"), TEXT(U"é"), POINTS(GLOBAL), 1, 0, 1},
        {TEXT(U"\U0001F600b"), TEXT(U"x\uF600b\U0001F600b"), POINTS(INFIX), 0, 3, 5},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_on_every_variant(&cases[i]);
}

static void every_bit_of_a_symbol_counts(void **state) {
    for (int bit = 0; bit < 32; bit++) {
        const uint32_t query[] = {5, 0x12345678, 5};
        const uint32_t target[] = {5, 0x12345678 ^ 1U << bit, 5};
        check_on_every_variant(&(known_case){query, 3, target, 3, POINTS(GLOBAL), 1, 0, 3});
    }
    for (int bit = 0; bit < 8; bit++) {
        const uint8_t target[] = {'x', (uint8_t)('A' ^ 1 << bit)};
        check_on_every_variant(&(known_case){"xA", 2, target, 2, BYTES(GLOBAL, 9), 1, 0, 2});
    }
}

static void thousands_of_distinct_symbols(void **state) {
    enum { COUNT = 3000 };
    static uint32_t query[COUNT];
    static uint32_t target[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        query[i] = 0x4E00 + i;
        target[i] = i % 100 == 7 ? query[i] + 0x10000 : query[i];
    }
    check_on_every_variant(
        &(known_case){query, COUNT, target, COUNT, POINTS(GLOBAL), 30, 0, COUNT});
}

static void very_unequal_lengths(void **state) {
    enum { LONG = 300001 };
    char *text = random_dna(LONG, 1);
    const char needle[] = {'N', 'N', 'A', 'N', 'N'};
    memcpy(text + LONG - 20, needle, sizeof needle);
    const known_case cases[] = {
        {needle, 5, text, LONG, BYTES(GLOBAL, TW_NO_LIMIT), LONG - 5, 0, LONG},
        {text, LONG, needle, 5, BYTES(GLOBAL, LONG - 5), LONG - 5, 0, 5},
        {text, LONG, needle, 5, BYTES(GLOBAL, LONG - 6), OVER},
        {needle, 5, text, LONG, BYTES(INFIX, TW_NO_LIMIT), 0, LONG - 20, LONG - 15},
        {text, LONG, needle, 5, BYTES(INFIX, TW_NO_LIMIT), LONG - 5, 0, 5},
        {text, LONG, needle, 5, BYTES(PREFIX, TW_NO_LIMIT), LONG - 5, 0, 5},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_on_every_variant(&cases[i]);
    free(text);
}

/* Only a narrow band can finish this. */
static void a_huge_pair_with_few_edits(void **state) {
    enum { LENGTH = 30000000, EDITS = 100 };
    char *query = random_dna(LENGTH, 2);
    char *target = random_dna(LENGTH, 2);
    for (int i = 0; i < EDITS; i++)
        target[i * (LENGTH / EDITS)] = 'N';
    int64_t distance;
    assert_ok(tw_edit(context, query, LENGTH, target, LENGTH, NULL, &distance, NULL, NULL));
    assert_int_equal(distance, EDITS);
    free(query);
    free(target);
}

/* Every column of a run carries through all the words. */
static void runs_of_one_symbol(void **state) {
    enum { LONG = 4100 };
    static char run[LONG];
    static char other[LONG];
    memset(run, 'A', LONG);
    memset(other, 'C', LONG);
    for (int m = 255; m <= LONG; m += LONG - 255) {
        check_on_every_variant(
            &(known_case){run, m, run, m - 33, BYTES(GLOBAL, TW_NO_LIMIT), 33, 0, m - 33});
        check_on_every_variant(
            &(known_case){run, m, other, m, BYTES(GLOBAL, TW_NO_LIMIT), m, 0, m});
        check_on_every_variant(
            &(known_case){run, m - 9, run, m, BYTES(INFIX, TW_NO_LIMIT), 0, 0, m - 9});
    }
}

static void one_target_for_all_and_starts_alone(void **state) {
    const int64_t query_offsets[] = {2, 5, 5, 9};
    const int64_t target_offsets[] = {1, 11};
    tw_strings queries = {"..CATGGGG", query_offsets, 3};
    tw_strings target = {".TTTCATTTTT", target_offsets, 1};
    tw_edit_options options = BYTES(INFIX, 2);
    for (int turn = 0; force_next_variant("edit", &turn);) {
        int64_t distances[3];
        int64_t starts[3];
        tw_edit_results results = {sizeof results, distances, starts, NULL};
        tw_status status =
            tw_edit_batch(context, TW_MEMORY_HOST, &queries, &target, &options, &results);
        if (!accepted(status))
            continue;
        assert_memory_equal(distances, ((int64_t[]){0, 0, TW_OVER_LIMIT}), sizeof distances);
        assert_memory_equal(starts, ((int64_t[]){3, 0, TW_OVER_LIMIT}), sizeof starts);
    }
}

static int count_sorts(void) {
    int sorts = 0;
    const tw_step *step;
    for (int i = 0; (step = tw_get_step(context, i)); i++)
        sorts += strstr(step->work, "keys=") != NULL;
    return sorts;
}

static void only_mixed_lengths_are_sorted(void **state) {
    static const char zeros[300];
    tw_strings queries = {zeros, (const int64_t[]){0, 200, 203, 273, 278}, 4};
    tw_strings targets = {zeros, (const int64_t[]){0, 190, 195, 270, 271}, 4};
    int64_t distances[4];
    const tw_edit_results results = {sizeof results, distances, NULL, NULL};
    assert_ok(tw_edit_batch(context, TW_MEMORY_HOST, &queries, &targets, NULL, &results));
    assert_memory_equal(distances, ((int64_t[]){10, 2, 5, 4}), sizeof distances);
    assert_int_equal(count_sorts(), 1);

    queries.offsets = targets.offsets = (const int64_t[]){0, 70, 140, 210, 280};
    assert_ok(tw_edit_batch(context, TW_MEMORY_HOST, &queries, &targets, NULL, &results));
    assert_int_equal(count_sorts(), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_cases),
        cmocka_unit_test(every_bit_of_a_symbol_counts),
        cmocka_unit_test(thousands_of_distinct_symbols),
        cmocka_unit_test(very_unequal_lengths),
        cmocka_unit_test(a_huge_pair_with_few_edits),
        cmocka_unit_test(runs_of_one_symbol),
        cmocka_unit_test(one_target_for_all_and_starts_alone),
        cmocka_unit_test(only_mixed_lengths_are_sorted),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
