/* Alignments that are too long for the reference. Each is replayed, and must be the same whichever
 * variant of edit distance makes its passes. */
#include "support.h"

typedef struct {
    char *query, *target;
    int64_t m, n;
} pair;

static int64_t replayed_edits(const pair *both, const char *cigar) {
    int64_t row = 0;
    int64_t column = 0;
    int64_t edits = 0;
    for (char *kind; *cigar; cigar = kind + 1) {
        for (long run = strtol(cigar, &kind, 10); run > 0; run--) {
            row += *kind != 'D';
            column += *kind != 'I';
            edits += *kind != '=';
            assert_true(row <= both->m && column <= both->n && strchr("=XID", *kind));
            if (*kind == '=' || *kind == 'X')
                assert_int_equal(both->query[row - 1] == both->target[column - 1], *kind == '=');
        }
    }
    assert_true(row == both->m && column == both->n);
    return edits;
}

/* NULL if the forced variant refuses. The caller frees it. */
static char *checked_cigar(tw_context *on, const pair *both) {
    int64_t distance;
    tw_strings cigars;
    if (!accepted(tw_align(
            on, TW_MEMORY_HOST, &(tw_strings){both->query, ARRAY(int64_t, (0, both->m)), 1},
            &(tw_strings){both->target, ARRAY(int64_t, (0, both->n)), 1}, NULL,
            &(tw_edit_results){sizeof(tw_edit_results), &distance, NULL, NULL}, &cigars)))
        return NULL;
    char *cigar = strndup(cigars.symbols, (size_t)cigars.offsets[1]);
    assert_int_equal(replayed_edits(both, cigar), distance);
    return cigar;
}

static void check_pair(pair both) {
    tw_context *cpu = tw_create();
    assert_ok(tw_set_device(cpu, TW_DEVICE_CPU, 0));
    char *expected = checked_cigar(cpu, &both);
    tw_destroy(cpu);
    int checked = 0;
    for (int turn = 0, last = 0; !last;) {
        const char *name = force_next_variant("edit", &turn);
        last = !name;
        char *cigar = name && strcmp(name, "reference") == 0 ? NULL : checked_cigar(context, &both);
        if (cigar && strcmp(cigar, expected) != 0)
            fail_msg("the CIGAR differs with %s", name ? name : "the planner");
        checked += cigar != NULL;
        free(cigar);
    }
    assert_true(checked > 1);
    free(expected), free(both.query), free(both.target);
}

static void related_strings_with_a_long_gap(void **state) {
    enum { LENGTH = 20000, GAP = 1500 };
    pair both = {random_dna(LENGTH, 1), random_dna((size_t)2 * LENGTH, 2), LENGTH, 0};
    for (int64_t i = 0; i < LENGTH; i++) {
        const uint64_t roll = hash(i) % 40;
        both.n += (roll < 2) + GAP * (i == LENGTH / 3);
        if (roll == 1 || roll > 2)
            both.target[both.n++] = both.query[i];
    }
    check_pair(both);
}

static void unrelated_strings_of_unequal_lengths(void **state) {
    check_pair((pair){random_dna(5000, 3), random_dna(3001, 4), 5000, 3001});
    check_pair((pair){random_dna(3, 5), random_dna(9000, 6), 3, 9000});
}

static void repeats_with_many_equally_good_paths(void **state) {
    pair both = {allocate(6000), allocate(5000), 6000, 5000};
    for (int i = 0; i < both.m; i++)
        both.query[i] = "AAC"[i % 3];
    for (int i = 0; i < both.n; i++)
        both.target[i] = "AC"[i % 2];
    check_pair(both);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(related_strings_with_a_long_gap),
                                       cmocka_unit_test(unrelated_strings_of_unequal_lengths),
                                       cmocka_unit_test(repeats_with_many_equally_good_paths)};
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
