/* Random input of the kinds that the self-test is too small for. */
#include <stdio.h>

#include "core/random.h"
#include "edit/reference.h"
#include "support.h"

static tw_edit_match reference(const char *query, int m, const char *target, int n,
                               tw_edit_options options) {
    int64_t *column = malloc(TW_EDIT_REFERENCE_COLUMNS * ((size_t)m + 1) * sizeof *column);
    const int size = options.symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    const tw_edit_rule rule = {options.mode, options.swaps, options.iupac};
    tw_edit_match match =
        tw_edit_reference((tw_edit_string){query, m, size, false},
                          (tw_edit_string){target, n, size, false}, rule, column, NULL);
    free(column);
    return match;
}

/* Copies `original` in stretches of all sizes, with noise, gaps and repeats between them, so that
 * the best path wanders and the edits are spread unevenly. Returns the length, which is at most
 * `room`. */
static int rearrange(const char *original, int length, char *copy, int room, uint64_t *random) {
    int used = 0;
    int scale = 1 << tw_random_below(random, 10);
    for (int at = 0; at < length && used < room;) {
        int noise = tw_random_below(random, 4) ? tw_random_below(random, 8) : 60;
        for (int left = tw_random_below(random, length / 3 + 2); left && at < length && used < room;
             left--, at++)
            copy[used++] =
                (char)(tw_random_below(random, 100) < noise ? "ACGT"[tw_random_below(random, 4)]
                                                            : original[at]);
        at += tw_random_below(random, 2 * scale + 1) - scale;
        at = TW_MAX(at, 0);
    }
    return used;
}

/* Whether a variant with a limit finds what the reference does. */
static void check_limited(const char *variant, const char *query, int m, const char *target, int n,
                          tw_edit_options options, tw_edit_match expected) {
    int64_t found[3];
    tw_status status =
        tw_edit(context, query, m, target, n, &options, &found[0], &found[1], &found[2]);
    if (status == TW_ERROR_UNSUPPORTED)
        return;
    assert_ok(status);
    if (expected.distance > options.limit)
        expected = (tw_edit_match){TW_OVER_LIMIT, TW_OVER_LIMIT, TW_OVER_LIMIT};
    if (found[0] != expected.distance || found[1] != expected.start || found[2] != expected.end)
        fail_msg("%s, mode %d, %d x %d, limit %ld: %ld at [%ld, %ld), not %d at [%d, %d)", variant,
                 options.mode, m, n, options.limit, found[0], found[1], found[2], expected.distance,
                 expected.start, expected.end);
}

static void bands_hold_at_their_edges(void **state) {
    uint64_t random = 7;
    const char *rounds = getenv("TRUEWARP_ROUNDS");
    for (long round = 0; round < (rounds ? strtol(rounds, NULL, 10) : 240); round++) {
        int m = 1 + tw_random_below(&random, round % 8 ? 400 : 6000);
        char *query = random_dna((size_t)m, (uint64_t)round);
        char *target = malloc(2 * (size_t)m);
        int n = rearrange(query, m, target, 2 * m, &random);
        tw_edit_options options = TW_EDIT_OPTIONS_INIT;
        options.mode = (tw_edit_mode)(round % 3);
        options.swaps = round % 5 == 4;
        for (int i = 1; options.swaps && i < n; i += 1 + tw_random_below(&random, 40)) {
            const char before = target[i - 1];
            target[i - 1] = target[i];
            target[i] = before;
        }
        tw_edit_match expected = reference(query, m, target, n, options);
        const int64_t limits[] = {TW_NO_LIMIT, expected.distance, TW_MAX(expected.distance - 1, 0)};
        const char *variant;
        for (int turn = 0; (variant = force_next_variant("edit", &turn));) {
            char setting[80]; /* the smallest strips, and the narrowest first band */
            snprintf(setting, sizeof setting, "%s:words=1%s", variant,
                     strstr(variant, "pipeline")    ? ",threads=4"
                     : strstr(variant, "wavefront") ? ",band=3"
                                                    : "");
            if (round % 2 == 0)
                tw_force_variant(context, "edit",
                                 setting); /* those without words stay as they are */
            for (int i = 0; i < 3 && strcmp(variant, "reference") != 0; i++) {
                options.limit = limits[i];
                check_limited(variant, query, m, target, n, options, expected);
            }
        }
        free(query);
        free(target);
    }
}

/* A path that follows the very last diagonal of a band: a gap at one end, made up at the other. */
static void shifted_copies(void **state) {
    enum { LENGTH = 200 };
    char *bases = random_dna((size_t)2 * LENGTH, 3);
    for (int shift = 0; shift <= 34; shift++) {
        for (int surplus = 0; surplus <= 33; surplus += shift < 18 ? 1 : 11) {
            const char *sides[] = {bases, bases + shift};
            const char *query = sides[surplus % 2];
            const char *target = sides[1 - surplus % 2];
            tw_edit_options options = TW_EDIT_OPTIONS_INIT;
            tw_edit_match expected = reference(query, LENGTH, target, LENGTH + surplus, options);
            options.limit = shift % 2 ? expected.distance : TW_NO_LIMIT;
            const char *variant;
            for (int turn = 0; (variant = force_next_variant("edit", &turn));)
                check_limited(variant, query, LENGTH, target, LENGTH + surplus, options, expected);
        }
    }
    free(bases);
}

static void check_variants(const char *query, int m, const char *target, int n,
                           tw_edit_options options) {
    const tw_edit_match expected = reference(query, m, target, n, options);
    const int64_t limits[] = {TW_NO_LIMIT, expected.distance, TW_MAX(expected.distance - 1, 0)};
    const char *variant;
    for (int turn = 0; (variant = force_next_variant("edit", &turn));) {
        for (int i = 0; i < 3 && strcmp(variant, "reference") != 0; i++) {
            options.limit = limits[i];
            check_limited(variant, query, m, target, n, options, expected);
        }
    }
}

/* Up to a few more edits than the furthest rows take, also at the ends and in runs of one symbol.
 */
static void nearly_equal_pairs(void **state) {
    enum { LONGEST = 700 };
    uint64_t random = 14;
    for (int round = 0; round < 120; round++) {
        const int size = round % 2 ? 4 : 1;
        const int letters = round % 3 ? 4 : 1;
        const int m = 1 + tw_random_below(&random, LONGEST);
        char *query = calloc((size_t)m, (size_t)size);
        char *target = calloc(2 * (size_t)m, (size_t)size);
        int n = 0;
        for (int i = 0; i < m; i++) {
            query[i * size + size / 2] = (char)tw_random_below(&random, letters);
            const bool edited = tw_random_below(&random, i % (m - (m > 1)) ? m : 200) < round / 2;
            for (int copies = edited ? tw_random_below(&random, 3) : 1; copies; copies--, n++)
                target[n * size + size / 2] =
                    (char)(query[i * size + size / 2] + (edited && copies == 1));
        }
        tw_edit_options options = TW_EDIT_OPTIONS_INIT;
        options.symbols = size == 1 ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32;
        check_variants(query, m, target, n, options);
        free(query), free(target);
    }
}

/* The target has the query's symbols only near its ends, so that some must be substituted or
 * deleted.
 */
static void a_short_query_against_a_long_target(void **state) {
    enum { LONGEST = 2000, MOST_ROWS = 7 };
    uint64_t random = 15;
    for (int round = 0; round < 200; round++) {
        const int size = round % 2 ? 4 : 1;
        const int m = 1 + tw_random_below(&random, MOST_ROWS);
        const int n = 32 * m + tw_random_below(&random, LONGEST - 32 * m);
        uint32_t words[MOST_ROWS + LONGEST] = {0};
        char *query = (char *)words;
        char *target = query + m * size;
        for (int i = 0; i < m + n; i++)
            if (i < m + round % 5 || i >= m + n - round % 7)
                query[i * size + size / 2] = (char)(1 + tw_random_below(&random, 3));
        tw_edit_options options = TW_EDIT_OPTIONS_INIT;
        options.symbols = size == 1 ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32;
        options.swaps = round % 3 == 0;
        check_variants(query, m, target, n, options);
    }
}

/* A target is cut into equal pieces. Two equal matches, longer than the query, slide over the cuts.
 */
static void infix_matches_lie_across_the_pieces_of_a_long_target(void **state) {
    enum { LENGTH = 5000, ROWS = 40, GAP = 6 };
    char *query = random_dna(ROWS, 8);
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    for (int end = 1995; end <= 2005 + ROWS + GAP; end += end < 2003 ? 1 : 11) {
        char *target = memset(allocate(LENGTH), 'N', LENGTH);
        for (char *match = target + end - ROWS - GAP; match < target + 4500; match += 2000) {
            memcpy(match, query, ROWS / 2);
            memcpy(match + ROWS / 2 + GAP, query + ROWS / 2, ROWS / 2);
        }
        check_variants(query, ROWS, target, LENGTH, options);
        free(target);
    }
    free(query);
}

enum { MOST_PAIRS = 200000 };

/* Pairs of the given lengths, of which every eighth target is unrelated. */
static void check_batch(const int *lengths, int count, bool on_every_variant) {
    uint64_t random = 11;
    static int64_t offsets[2][MOST_PAIRS + 1];
    static int64_t found[3][MOST_PAIRS];
    static tw_edit_match expected[MOST_PAIRS];
    for (int i = 0; i < count; i++)
        offsets[0][i + 1] = offsets[0][i] + lengths[i];
    char *queries = random_dna((size_t)offsets[0][count], 5);
    char *targets = random_dna(2 * (size_t)offsets[0][count], 6);
    for (int i = 0; i < count; i++)
        offsets[1][i + 1] =
            offsets[1][i] + (i % 8 == 3
                                 ? lengths[i]
                                 : rearrange(queries + offsets[0][i], lengths[i],
                                             targets + offsets[1][i], 2 * lengths[i], &random));

    for (tw_edit_mode mode = TW_EDIT_GLOBAL; mode <= TW_EDIT_INFIX; mode++) {
        tw_edit_options options = TW_EDIT_OPTIONS_INIT;
        options.mode = mode;
        for (int i = 0; i < count; i++)
            expected[i] = reference(queries + offsets[0][i], lengths[i], targets + offsets[1][i],
                                    (int)(offsets[1][i + 1] - offsets[1][i]), options);
        int turn = 0;
        do {
            memset(found, 0x55, sizeof found);
            tw_status status = tw_edit_batch(
                context, TW_MEMORY_HOST, &(tw_strings){queries, offsets[0], count},
                &(tw_strings){targets, offsets[1], count}, &options,
                &(tw_edit_results){sizeof(tw_edit_results), found[0], found[1], found[2]});
            if (turn && status == TW_ERROR_UNSUPPORTED)
                continue;
            assert_ok(status);
            for (int i = 0; i < count; i++)
                if (found[0][i] != expected[i].distance || found[1][i] != expected[i].start ||
                    found[2][i] != expected[i].end)
                    fail_msg("mode %d, pair %d, %s", mode, i, tw_get_step(context, 0)->name);
        } while (on_every_variant && force_next_variant("edit", &turn));
    }
    free(queries);
    free(targets);
}

static void a_large_batch_of_mixed_lengths(void **state) {
    uint64_t random = 12;
    static int lengths[MOST_PAIRS];
    for (int i = 0; i < MOST_PAIRS; i++)
        lengths[i] = tw_random_below(&random, i % 5000 == 0 ? 3000 : i % 50 == 0 ? 300 : 40);
    check_batch(lengths, MOST_PAIRS, false);
}

/* Full vectors, in which some lanes need far wider bands than others. */
static void a_batch_of_mixed_divergence(void **state) {
    int lengths[45];
    for (int i = 0; i < 45; i++)
        lengths[i] = 1540 + i;
    check_batch(lengths, 45, true);
}

/* In infix mode only the long ones are cut. */
static void a_few_long_targets_among_short_ones(void **state) {
    enum { COUNT = 6, ROWS = 30 };
    const int64_t offsets[2][COUNT + 1] = {{3, 3, 33, 63, 93, 123, 153},
                                           {5, 9005, 9005, 9100, 16000, 16010, 30000}};
    char *bases = random_dna(30000, 9);
    const char *queries = bases + 15900;
    int64_t found[3][COUNT];
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    assert_ok(
        tw_edit_batch(context, TW_MEMORY_HOST, &(tw_strings){queries, offsets[0], COUNT},
                      &(tw_strings){bases, offsets[1], COUNT}, &options,
                      &(tw_edit_results){sizeof(tw_edit_results), found[0], found[1], found[2]}));
    for (int i = 0; i < COUNT; i++) {
        const tw_edit_match expected =
            reference(queries + offsets[0][i], i ? ROWS : 0, bases + offsets[1][i],
                      (int)(offsets[1][i + 1] - offsets[1][i]), options);
        assert_int_equal(found[0][i], expected.distance);
        assert_int_equal(found[1][i], expected.start);
        assert_int_equal(found[2][i], expected.end);
    }
    free(bases);
}

/* No variant is forced, so the CPU takes these without a plan, up to 64 rows. */
static void short_pairs(void **state) {
    enum { LONGEST = 70 };
    static const uint32_t alphabet[] = {0, 1, 0x100, 0xFF, 0x10000, 0x1000000, 0x101, UINT32_MAX};
    uint64_t random = 13;
    for (int round = 0; round < 2 * (LONGEST + 1) * (LONGEST + 1); round++) {
        const int size = round % 2 ? 4 : 1;
        const int m = round / 2 % (LONGEST + 1);
        const int n = round / 2 / (LONGEST + 1);
        const int letters = 1 + tw_random_below(&random, 8);
        uint32_t words[2 * LONGEST];
        for (int i = 0; i < m + n; i++)
            memcpy((char *)words + i * size, &alphabet[tw_random_below(&random, letters)],
                   (size_t)size);
        const tw_edit_string query = {(uint8_t *)words, m, size, false};
        const tw_edit_string target = {(uint8_t *)words + m * size, n, size, false};
        int64_t columns[TW_EDIT_REFERENCE_COLUMNS * (LONGEST + 1)];
        const tw_edit_match expected =
            tw_edit_reference(query, target, (tw_edit_rule){0}, columns, NULL);
        tw_edit_options options = TW_EDIT_OPTIONS_INIT;
        options.symbols = size == 1 ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32;
        options.limit = TW_MAX(0, expected.distance + round % 3 - 1);
        check_limited("no variant", (const char *)query.symbols, m, (const char *)target.symbols, n,
                      options, expected);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_pairs),
        cmocka_unit_test(bands_hold_at_their_edges),
        cmocka_unit_test(shifted_copies),
        cmocka_unit_test(nearly_equal_pairs),
        cmocka_unit_test(a_short_query_against_a_long_target),
        cmocka_unit_test(infix_matches_lie_across_the_pieces_of_a_long_target),
        cmocka_unit_test(a_few_long_targets_among_short_ones),
        cmocka_unit_test(a_large_batch_of_mixed_lengths),
        cmocka_unit_test(a_batch_of_mixed_divergence),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
