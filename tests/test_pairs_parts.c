/* Counts in parts, and in pieces that fit a small memory, give the bits of one call. */
#include "primitive/workshop.h"

#include "fields.h"

static bool on_gpu;

/* The linker sends the library's calls here, so that the CPU can be short of memory too. */
static size_t largest_array = SIZE_MAX;
static atomic_int refusals;
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*) */
tw_status __real_tw_take(tw_workshop *workshop, size_t bytes, void *pointer);
tw_status __wrap_tw_take(tw_workshop *workshop, size_t bytes, void *pointer);
tw_status __wrap_tw_take(tw_workshop *workshop, size_t bytes, void *pointer) {
    if (bytes <= largest_array)
        return __real_tw_take(workshop, bytes, pointer);
    refusals++;
    return TW_OUT_OF_MEMORY(workshop->context);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*) */

enum { WORDS = 1000, MIB = 1 << 20 };

typedef struct {
    uint64_t words[WORDS];
} totals;

typedef struct {
    const tw_catalogue *first, *second;
    tw_pair_options options;
} job;

static const double edges[] = {0, 1e-4, 0.003, 0.02, 0.3, 1, 1.01, 2.5};

static tw_status try_parts(job of, int64_t from, int64_t to, int64_t parts, totals *into) {
    return tw_count_pair_parts(context, of.first, of.second, &of.options, from, to, parts,
                               into->words);
}

static totals count_parts(job of, int64_t from, int64_t to, int64_t parts) {
    int64_t length;
    assert_ok(tw_pair_totals_length(context, &of.options, &length));
    assert_true(length < WORDS);
    totals found = {0};
    memset(found.words, 0xAB, (size_t)length * sizeof *found.words);
    assert_ok(try_parts(of, from, to, parts, &found));
    assert_string_equal(tw_message(context), "");
    assert_int_equal(found.words[length], 0);
    return found;
}

static void add_parts(job of, int64_t from, int64_t to, int64_t parts, totals *sum) {
    const totals more = count_parts(of, from, to, parts);
    assert_ok(tw_add_pair_totals(context, &of.options, sum->words, more.words));
}

static tw_status try_finish(job of, const totals *sum, answer *found) {
    const tw_pair_counts counts = {sizeof counts, found->pairs, found->weighted, found->norms};
    return tw_finish_pair_totals(context, &of.options, sum->words, &counts);
}

static void assert_parts_add_up(job of, int parts) {
    totals sum = {0};
    for (int part = parts - 1; part >= 0; part--)
        add_parts(of, part, part + 1, parts, &sum);
    const totals whole = count_parts(of, 0, 1, 1);
    assert_memory_equal(&sum, &whole, sizeof sum);
    answer found = {0};
    assert_ok(try_finish(of, &sum, &found));
    const answer expected = count(of.first, of.second, of.options);
    assert_memory_equal(&found, &expected, sizeof found);
}

/* One weight dwarfs the rest, so that a part with a shift of its own would round otherwise. */
static points uneven_field(int64_t size, uint64_t seed) {
    points set = clumpy_field(size, 20, seed);
    for (int64_t i = 0; i < size; i++)
        set.weights[i] = i == 5 ? 1e6 : tw_random_fraction(&seed) - 0.3;
    return set;
}

static void parts_add_up_to_the_bits_of_one_call(void **state) {
    points sets[] = {uneven_field(9000, 1), uneven_field(2500, 2)};
    for (int kind = 0; kind < 8; kind++) {
        const tw_catalogue large = catalogue_of(&sets[0], kind & 1);
        const tw_catalogue small = catalogue_of(&sets[1], kind & 2);
        const tw_pair_options options = OPTIONS(edges, kind & 4 ? MOST_PATCHES : 0);
        assert_parts_add_up((job){&large, NULL, options}, 2 + 3 * kind);
        assert_parts_add_up((job){&small, &large, options}, 3 + kind);
        assert_parts_add_up((job){&small, &small, options}, 2);
    }
    free_points(&sets[0]), free_points(&sets[1]);
}

/* Rows that are the last edge apart but for rounding, from pole to pole; then one row alone. */
static void parts_miss_no_pair_at_the_end_of_their_reach(void **state) {
    points set = uneven_field(1500, 3);
    const tw_catalogue given = catalogue_of(&set, true);
    static const double reaches[] = {1e-7, 0.1, 45, 179.99999, 180};
    for (int r = 0; r < TW_COUNT(reaches); r++) {
        const double wide[] = {reaches[r] / 2, reaches[r]};
        for (int64_t i = 0; i < set.count; i++) {
            set.ra[i] = (double)(i % 7);
            set.dec[i] = fmin(-90 + (double)(i % 25) * reaches[r] - 1e-14 * (double)(i % 3), 90);
            set.dec[i] = fmax(set.dec[i], -90);
        }
        assert_parts_add_up((job){&given, NULL, OPTIONS(wide, 0)}, 11);
        assert_parts_add_up((job){&given, &given, OPTIONS(wide, 0)}, 11);
    }
    memset(set.dec, 0, (size_t)set.count * sizeof *set.dec);
    assert_parts_add_up((job){&given, NULL, OPTIONS(edges, MOST_PATCHES)}, 5);
    free_points(&set);
}

static void there_may_be_more_parts_than_points(void **state) {
    points set = uneven_field(40, 4);
    const tw_catalogue empty = TW_CATALOGUE_INIT;
    for (int64_t size = 0; size <= set.count; size = 3 * size + 1) {
        tw_catalogue given = catalogue_of(&set, true);
        given.count = size;
        assert_parts_add_up((job){&given, NULL, OPTIONS(edges, MOST_PATCHES)}, 50);
        assert_parts_add_up((job){&empty, &given, OPTIONS(edges, MOST_PATCHES)}, 3);
    }
    free_points(&set);
}

static void a_part_is_the_same_however_it_is_counted(void **state) {
    points set = uneven_field(3000, 5);
    const tw_catalogue given = catalogue_of(&set, true);
    const job of = {&given, NULL, OPTIONS(edges, MOST_PATCHES)};
    tw_context *plain = tw_create();
    totals expected = {0};
    assert_true(!tw_set_device(plain, TW_DEVICE_CPU, 0) && !tw_set_threads(plain, 1) &&
                !tw_count_pair_parts(plain, &given, NULL, &of.options, 1, 2, 3, expected.words));
    tw_destroy(plain);
    for (int turn = 0; force_next_variant("pairs", &turn);) {
        totals sum = {0};
        add_parts(of, 2, 3, 6, &sum);
        add_parts(of, 7, 7, 9, &sum);
        add_parts(of, 3 * (INT64_C(1) << 59), INT64_C(1) << 61, 3 * (INT64_C(1) << 60), &sum);
        assert_memory_equal(&sum, &expected, sizeof sum);
    }
    free_points(&set);
}

/* Enough points for several chunks, whose order must not depend on the threads. */
static void a_bad_point_is_named_in_every_part(void **state) {
    points set = uneven_field(300000, 6);
    const tw_catalogue given = catalogue_of(&set, true);
    const job of = {&given, NULL, OPTIONS(((const double[]){1e-7, 1e-6}), MOST_PATCHES)};
    const totals expected = count_parts(of, 3, 4, 100);
    assert_ok(tw_set_threads(context, 1));
    totals found = count_parts(of, 3, 4, 100);
    assert_ok(tw_set_threads(context, 0));
    assert_memory_equal(&found, &expected, sizeof found);
    set.patches[299999] = -1;
    assert_refused(try_parts(of, 0, 1, 9, &found), TW_ERROR_ARGUMENT,
                   "point 299999 of the catalogue is in patch -1");
    set.weights[200000] = NAN;
    assert_refused(try_parts(of, 4, 4, 9, &found), TW_ERROR_ARGUMENT, "point 200000 of");
    set.dec[70] = NAN;
    assert_refused(try_parts(of, 8, 9, 9, &found), TW_ERROR_ARGUMENT, "point 70 of");
    free_points(&set);
}

static void totals_that_do_not_belong_together_are_refused(void **state) {
    points sets[] = {uneven_field(500, 7), uneven_field(500, 8)};
    const tw_catalogue given[] = {catalogue_of(&sets[0], true), catalogue_of(&sets[1], true)};
    const job of = {given, NULL, OPTIONS(edges, 0)};
    answer found;
    totals sum = {0};
    assert_refused(try_finish(of, &sum, &found), TW_ERROR_ARGUMENT, "lack a part");
    add_parts(of, 0, 1, 3, &sum);
    add_parts(of, 0, 2, 3, &sum);
    assert_refused(try_finish(of, &sum, &found), TW_ERROR_ARGUMENT, "have one twice");

    const totals before = sum;
    totals more = count_parts((job){given + 1, NULL, of.options}, 2, 3, 3);
    assert_refused(tw_add_pair_totals(context, &of.options, sum.words, more.words),
                   TW_ERROR_ARGUMENT, "other catalogues");
    more = count_parts((job){given, NULL, OPTIONS(edges, MOST_PATCHES)}, 2, 3, 3);
    assert_refused(tw_add_pair_totals(context, &of.options, sum.words, more.words),
                   TW_ERROR_ARGUMENT, "other bins or patches");
    more.words[0] = 2;
    assert_refused(try_finish(of, &more, &found), TW_ERROR_ARGUMENT, "later release");
    assert_refused(tw_add_pair_totals(context, &of.options, sum.words, NULL), TW_ERROR_ARGUMENT,
                   "NULL");
    assert_memory_equal(&sum, &before, sizeof sum);
    static const int64_t bad[][3] = {{0, 0, 0}, {-1, 1, 2}, {2, 1, 2}, {0, 3, 2}};
    for (int i = 0; i < TW_COUNT(bad); i++)
        assert_refused(try_parts(of, bad[i][0], bad[i][1], bad[i][2], &more), TW_ERROR_ARGUMENT,
                       "no parts");
    free_points(&sets[0]), free_points(&sets[1]);
}

static void assert_same_in_pieces(job of) {
    const totals expected = count_parts(of, 1, 9, 10);
    const answer whole = count(of.first, of.second, of.options);
    for (int turn = 0; turn < (on_gpu ? 3 : 1); turn++) {
        /* On the GPU: a budget, then arrays that fail though the budget has room, then both. */
        assert_ok(tw_set_gpu_memory(context, turn == 1 ? 0 : MIB));
        context->rehearses = !on_gpu;
        largest_array = on_gpu && turn == 0 ? SIZE_MAX : 4 * (size_t)of.first->count + 4;
        refusals = 0;
        const totals found = count_parts(of, 1, 9, 10);
        assert_memory_equal(&found, &expected, sizeof found);
        assert_true(refusals > 0 || turn != 1);
        assert_null(tw_get_step(context, 12));
        const answer pieced = count(of.first, of.second, of.options);
        assert_string_equal(tw_message(context), "");
        assert_memory_equal(&pieced, &whole, sizeof whole);
    }
    largest_array = SIZE_MAX;
    context->rehearses = false;
    assert_ok(tw_set_gpu_memory(context, 0));
}

static void a_small_memory_changes_no_bit(void **state) {
    points sets[] = {uneven_field(24000, 9), uneven_field(17000, 10)};
    const tw_catalogue large = catalogue_of(&sets[0], true);
    const tw_catalogue plain = catalogue_of(&sets[0], false);
    const tw_catalogue small = catalogue_of(&sets[1], false);
    int turn = 0;
    for (const char *name; (name = force_next_variant("pairs", &turn));) {
        if (strcmp(name, "reference") == 0 || strncmp(name, "avx", 3) == 0)
            continue;
        assert_same_in_pieces((job){&large, NULL, OPTIONS(edges, MOST_PATCHES)});
        assert_same_in_pieces((job){&plain, NULL, OPTIONS(edges, 0)});
        assert_same_in_pieces((job){&large, &small, OPTIONS(edges, MOST_PATCHES)});
    }
    free_points(&sets[0]), free_points(&sets[1]);
}

static void a_gpu_without_room_for_any_piece_is_an_error(void **state) {
    if (!on_gpu)
        skip();
    static double many[TW_MAX_BINS + 1];
    for (int i = 0; i <= TW_MAX_BINS; i++)
        many[i] = i * 1e-5;
    points set = uneven_field(5000, 11);
    const tw_catalogue given = catalogue_of(&set, true);
    const tw_pair_counts nothing = TW_PAIR_COUNTS_INIT;
    assert_ok(tw_set_gpu_memory(context, MIB));
    assert_refused(
        tw_count_pairs(context, TW_MEMORY_HOST, &given, NULL, &OPTIONS(many, 0), &nothing),
        TW_ERROR_MEMORY, "GPU");
    assert_ok(tw_set_gpu_memory(context, 0));
    free_points(&set);
}

static int cancel_once_under_way(void *user, double fraction) {
    *(double *)user = fraction;
    return fraction > 0;
}

/* Uncancelled, this would take any device a long time. */
static void pieces_report_progress_and_can_be_cancelled(void **state) {
    static double narrow[301];
    for (int i = 0; i <= 300; i++)
        narrow[i] = i * 0.05;
    points set = uneven_field(on_gpu ? 1000000 : 300000, 12);
    const tw_catalogue given = catalogue_of(&set, true);
    totals found;
    double reached = 0;
    context->rehearses = !on_gpu;
    assert_ok(tw_set_gpu_memory(context, MIB));
    assert_ok(tw_set_progress(context, cancel_once_under_way, &reached));
    assert_refused(try_parts((job){&given, NULL, OPTIONS(narrow, 0)}, 0, 9, 10, &found),
                   TW_CANCELLED, "cancelled");
    assert_true(reached > 0 && reached < 1);
    assert_ok(tw_set_progress(context, NULL, NULL));
    assert_ok(tw_set_gpu_memory(context, 0));
    context->rehearses = false;
    free_points(&set);
}

int main(int argc, char **argv) {
    const char *device = argc > 1 ? argv[1] : "cpu";
    on_gpu = strcmp(device, "cuda") == 0;
    open_context(device);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_add_up_to_the_bits_of_one_call),
        cmocka_unit_test(parts_miss_no_pair_at_the_end_of_their_reach),
        cmocka_unit_test(there_may_be_more_parts_than_points),
        cmocka_unit_test(a_part_is_the_same_however_it_is_counted),
        cmocka_unit_test(a_bad_point_is_named_in_every_part),
        cmocka_unit_test(totals_that_do_not_belong_together_are_refused),
        cmocka_unit_test(a_small_memory_changes_no_bit),
        cmocka_unit_test(a_gpu_without_room_for_any_piece_is_an_error),
        cmocka_unit_test(pieces_report_progress_and_can_be_cancelled),
    };
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
