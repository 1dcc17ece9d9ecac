/* Searches that the self-test is too small for: long texts, many blocks, and more hits than a list
 * holds. */
#include "support.h"

/* The strings that lie at every multiple of `length`. The caller frees the offsets. */
static tw_strings cut_evenly(const char *symbols, int64_t count, int64_t length) {
    int64_t *offsets = allocate((size_t)(count + 1) * sizeof *offsets);
    for (int64_t i = 0; i <= count; i++)
        offsets[i] = i * length;
    return (tw_strings){symbols, offsets, count};
}

typedef struct {
    int64_t count;
    uint64_t digest; /* of the hits and their order */
} summary;

static void add_hit(summary *all, int64_t query, int64_t target, int64_t distance, int64_t place) {
    const int64_t fields[] = {query, target, distance, place};
    for (int i = 0; i < 4; i++)
        all->digest = (all->digest << 7 | all->digest >> 57) * 0x9E3779B1 + (uint64_t)fields[i];
    all->count++;
}

static int summarise(void *user, const tw_hits *hits) {
    for (int64_t i = 0; i < hits->count; i++)
        add_hit(user, hits->queries[i], hits->targets[i], hits->distances[i],
                hits->reversed[i] + (hits->ends ? 2 * hits->ends[i] : 0) +
                    (hits->starts ? hits->starts[i] << 32 : 0));
    return 0;
}

/* Returns false if the forced variant refuses the search. */
static bool check_search(const tw_strings *queries, const tw_strings *targets,
                         const tw_search_options *options, summary expected, const char *variant) {
    summary found = {0};
    if (!accepted(tw_search(context, TW_MEMORY_HOST, queries, targets, options, summarise, &found)))
        return false;
    if (found.count != expected.count || found.digest != expected.digest)
        fail_msg("%s: %ld hits are not the %ld expected", variant, found.count, expected.count);
    return true;
}

static void check_variants(const tw_strings *queries, const tw_strings *targets,
                           const tw_search_options *options) {
    summary expected = {0};
    tw_context *plain = tw_create();
    assert_ok(tw_force_variant(plain, "search", "reference"));
    assert_ok(tw_search(plain, TW_MEMORY_HOST, queries, targets, options, summarise, &expected));
    tw_destroy(plain);
    assert_true(expected.count > 0);
    int turn = 0;
    for (const char *name; (name = force_next_variant("search", &turn));)
        if (strcmp(name, "reference") != 0)
            check_search(queries, targets, options, expected, name);
    assert_true(check_search(queries, targets, options, expected, "the planner"));
}

/* The text repeats a read with edits at so many places that some lie across any cut. */
static void reads_are_found_across_the_cuts_of_a_long_text(void **state) {
    enum { LENGTH = 60000, READ = 70, READS = 4 };
    char *text = random_dna(LENGTH, 1);
    char *reads = random_dna((size_t)READ * READS, 2);
    for (int64_t place = 0; place + READ <= LENGTH; place += READ + (int64_t)(hash(place) % 50))
        for (int64_t i = 0, to = place; i < READ; i++)
            if (hash(place + i) % 40 && (hash(place - i) % 40 || to++))
                text[to++ % LENGTH] = reads[place % (READS - 1) * READ + i];
    const tw_strings queries = cut_evenly(reads, READS, READ);
    const tw_strings targets = {text, ARRAY(int64_t, (0, 45001, LENGTH)), 2};
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    options.both_strands = options.starts = 1;
    options.limit = 5;
    check_variants(&queries, &targets, &options);
    options.limit = TW_NO_LIMIT;
    options.top = 300;
    check_variants(&queries, &targets, &options);
    free(text), free(reads), free((void *)queries.offsets);
}

/* The queries are edited starts of a target, as long as the GPU's largest shapes and one more. */
static void long_queries_fill_every_shape(void **state) {
    static const int lengths[] = {256, 257, 512, 513, 1536, 1537, 2048, 2049};
    enum { COUNT = sizeof lengths / sizeof *lengths, LONGEST = 2049 };
    static uint32_t wide[(COUNT + 1) * LONGEST];
    static uint8_t bytes[(COUNT + 1) * LONGEST];
    int64_t offsets[COUNT + 2] = {0, LONGEST};
    for (int i = 0; i < COUNT; i++)
        offsets[i + 2] = offsets[i + 1] + lengths[i];
    for (int s = 0; s <= COUNT; s++) {
        for (int64_t at = offsets[s], i = 0; at < offsets[s + 1]; at++, i++) {
            i += s && hash(at) % 11 == 0;
            wide[at] = 0x4E00 + (uint32_t)(hash(i) % 999);
            bytes[at] = (uint8_t) "ACGT"[wide[at] % 4];
        }
    }
    for (int kind = 0; kind < 6; kind++) {
        tw_search_options options = TW_SEARCH_OPTIONS_INIT;
        options.mode = kind % 2 ? TW_EDIT_PREFIX : TW_EDIT_GLOBAL;
        options.swaps = kind / 2 == 1;
        options.symbols = kind / 2 == 2 ? TW_SYMBOLS_UINT32 : TW_SYMBOLS_BYTES;
        const void *symbols = kind / 2 == 2 ? (void *)wide : bytes;
        check_variants(&(tw_strings){symbols, offsets + 1, kind < 2 ? COUNT : COUNT / 2},
                       &(tw_strings){symbols, offsets, 1}, &options);
    }
}

static void queries_keep_their_order_over_several_blocks(void **state) {
    enum { QUERIES = 40000, TARGETS = 5, LENGTH = 9 };
    char *bases = random_dna((size_t)QUERIES * LENGTH, 3);
    const tw_strings queries = cut_evenly(bases, QUERIES, LENGTH);
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.top = 2;
    check_variants(&queries, &(tw_strings){bases, queries.offsets, TARGETS}, &options);
    free(bases), free((void *)queries.offsets);
}

/* So many that the targets are ordered by their letters, on either device. */
static void outlines_lose_no_word(void **state) {
    enum { COUNT = 12000, LONGEST = 5, TOP = 2 };
    char *letters = allocate((size_t)COUNT * LONGEST);
    int64_t *offsets = allocate((COUNT + 1) * sizeof *offsets);
    offsets[0] = 0;
    for (int i = 0; i < COUNT; i++)
        offsets[i + 1] = offsets[i] + LONGEST - (int64_t)(hash(i) % 3);
    for (int i = 0; i < offsets[COUNT]; i++)
        letters[i] = (char)('A' + hash(-i) % 40);
    const tw_strings all = {letters, offsets, COUNT};
    uint8_t *matrix = allocate((size_t)COUNT * COUNT);
    assert_ok(tw_edit_matrix(context, TW_MEMORY_HOST, &all, &all, NULL, 1, matrix));
    summary within = {0};
    summary nearest = {0};
    for (int64_t query = 0; query < COUNT; query++) {
        const uint8_t *row = matrix + query * COUNT;
        for (int64_t target = 0; target < COUNT; target++)
            if (row[target] <= 1)
                add_hit(&within, query, target, row[target], 0);
        for (int distance = 0, rank = 0; rank < TOP; distance++)
            for (const uint8_t *cell = row;
                 rank < TOP && (cell = memchr(cell, distance, (size_t)(row + COUNT - cell)));
                 cell++, rank++)
                add_hit(&nearest, query, cell - row, distance, 0);
    }
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.top = TOP;
    assert_true(check_search(&all, &all, &options, nearest, "the planner"));
    options.top = 0;
    options.limit = 1;
    assert_true(check_search(&all, &all, &options, within, "the planner"));
    free(letters), free(offsets), free(matrix);
}

static void a_join_with_more_hits_than_a_list_holds_equals_the_matrix(void **state) {
    enum { COUNT = 4400, LENGTH = 5 };
    char *bases = random_dna((size_t)COUNT * LENGTH, 4);
    const tw_strings all = cut_evenly(bases, COUNT, LENGTH);
    uint8_t *matrix = allocate((size_t)COUNT * COUNT);
    assert_ok(tw_edit_matrix(context, TW_MEMORY_HOST, &all, &all, NULL, 1, matrix));
    summary expected = {0};
    for (int64_t query = 0; query < COUNT; query++)
        for (int64_t target = query + 1; target < COUNT; target++)
            add_hit(&expected, query, target, matrix[query * COUNT + target], 0);
    assert_true(check_search(&all, NULL, NULL, expected, "the planner"));
    free(bases), free(matrix), free((void *)all.offsets);
}

static void one_query_may_have_more_hits_than_a_list_holds(void **state) {
    enum { LENGTH = 9000000 };
    char *text = random_dna(LENGTH, 5);
    summary expected = {0};
    for (int64_t end = 0; end <= LENGTH; end++)
        add_hit(&expected, 0, 0, end == 0 || text[end - 1] != 'A', 2 * end);
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    assert_true(check_search(&(tw_strings){"A", ARRAY(int64_t, (0, 1)), 1},
                             &(tw_strings){text, ARRAY(int64_t, (0, LENGTH)), 1}, &options,
                             expected, "the planner"));
    free(text);
}

/* Every other string starts with one primer, and each has a near copy. */
static void a_shared_primer_hides_no_hit(void **state) {
    enum { COUNT = 40, LENGTH = 330, PRIMER = 45 };
    char *bases = random_dna((size_t)COUNT * LENGTH, 6);
    for (int64_t i = 1; i < COUNT; i++) {
        char *string = bases + i * LENGTH;
        if (i >= COUNT / 2) { /* its diagonal strays by up to 6, to either side */
            const char *original = string - (int64_t)COUNT / 2 * LENGTH;
            memcpy(string, original, LENGTH);
            memcpy(string + 100, original + 100 + i % 13 - 6, LENGTH - 120);
        } else if (i % 2 == 0) {
            memcpy(string, bases, PRIMER);
        }
    }
    const tw_strings all = cut_evenly(bases, COUNT, LENGTH);
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.limit = 10;
    for (options.swaps = 0; options.swaps < 2; options.swaps++)
        check_variants(&all, NULL, &options);
    free(bases), free((void *)all.offsets);
}

static void a_top_among_equal_strings_keeps_the_first(void **state) {
    enum { COUNT = 3200, TOP = 3 };
    char *same = memset(allocate(COUNT), 'A', COUNT);
    const tw_strings all = cut_evenly(same, COUNT, 1);
    summary expected = {0};
    for (int64_t query = 0; query < COUNT; query++)
        for (int64_t rank = 0; rank < TOP; rank++)
            add_hit(&expected, query, rank + (rank >= query), 0, 0);
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.top = TOP;
    assert_true(check_search(&all, NULL, &options, expected, "the planner"));
    free(same), free((void *)all.offsets);
}

/* Targets come in few kinds, whose order by length is not that of their indexes. Some queries are
 * longer or shorter than all of them. */
static void late_ties_hide_no_better_target(void **state) {
    enum { TARGETS = 700, QUERIES = 24, LONGEST = 80 };
    char *bases = random_dna(LONGEST, 7);
    char *symbols = allocate((size_t)(TARGETS + QUERIES) * LONGEST);
    int64_t offsets[TARGETS + QUERIES + 1] = {0};
    for (int shortest = 6; shortest <= 36; shortest += 30) {
        for (int i = 0; i < TARGETS + QUERIES; i++) {
            const int length = i < TARGETS ? shortest + (int)(hash(i) % 4) : 2 * (i - TARGETS);
            memcpy(symbols + offsets[i], bases, (size_t)length);
            if (length && hash(-i) % 50)
                symbols[offsets[i]] = i < TARGETS ? 'N' : 'R';
            offsets[i + 1] = offsets[i] + length;
        }
        tw_search_options options = TW_SEARCH_OPTIONS_INIT;
        options.both_strands = 1;
        for (options.top = 1; options.top <= 40; options.top += 13)
            for (options.mode = TW_EDIT_GLOBAL; options.mode <= TW_EDIT_PREFIX; options.mode++)
                check_variants(&(tw_strings){symbols, offsets + TARGETS, QUERIES},
                               &(tw_strings){symbols, offsets, TARGETS}, &options);
    }
    free(bases), free(symbols);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_are_found_across_the_cuts_of_a_long_text),
        cmocka_unit_test(long_queries_fill_every_shape),
        cmocka_unit_test(queries_keep_their_order_over_several_blocks),
        cmocka_unit_test(outlines_lose_no_word),
        cmocka_unit_test(a_join_with_more_hits_than_a_list_holds_equals_the_matrix),
        cmocka_unit_test(one_query_may_have_more_hits_than_a_list_holds),
        cmocka_unit_test(a_shared_primer_hides_no_hit),
        cmocka_unit_test(late_ties_hide_no_better_target),
        cmocka_unit_test(a_top_among_equal_strings_keeps_the_first)};
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
