/* (max, +) products whose answers are known without the reference, in every setting; bad calls; and
 * the cutting of a product for the GPU. */
#include <float.h>
#include <math.h>

#include "cuda/gpu.h"
#include "maxplus/gpu/tiles.h"
#include "maxplus/variants.h"
#include "primitive/trial.h"
#include "primitive/values.h"
#include "support.h"

static const tw_type types[] = {TW_INT32, TW_FLOAT32, TW_FLOAT64};

static void assert_product(tw_type type, int rows, int columns, int depth, const void *a,
                           const void *b, const void *expected) {
    const size_t bytes = (size_t)rows * (size_t)(columns * tw_type_size(type));
    const char *name;
    for (int turn = 0; (name = force_next_variant("maxplus", &turn));) {
        tw_plan plan;
        assert_ok(tw_parse_setting(context, &tw_maxplus_operation, name, &plan));
        plan.setting = tw_first_setting(plan.variant);
        int products = 0;
        do {
            void *c = tw_poisoned(bytes);
            tw_force(context, &tw_maxplus_operation, plan);
            if (accepted(
                    tw_max_plus(context, TW_MEMORY_HOST, type, rows, columns, depth, a, b, c))) {
                assert_memory_equal(c, expected, bytes);
                products++;
            }
            free(c);
        } while (tw_next_setting(plan.variant, &plan.setting));
        assert_true(products > 0);
    }
}

/* CHECK(type, C type, rows, columns, (a), (b), (c)) */
#define CHECK(type, item, rows, columns, a, b, c)                                                  \
    assert_product(type, rows, columns, LENGTH_OF(item, a) / (rows), ARRAY(item, a),               \
                   ARRAY(item, b), ARRAY(item, c))

#define CHECK_SMALL_NUMBERS(type, item, least)                                                     \
    CHECK(type, item, 2, 3, (1, 5, -2, -9), (0, 7, -3, 2, 1, -8), (7, 8, -2, -2, 5, -5));          \
    assert_product(type, 1, 2, 0, NULL, NULL, ARRAY(item, (least, least)))

static void small_products(void **state) {
    CHECK_SMALL_NUMBERS(TW_INT32, int32_t, INT32_MIN);
    CHECK_SMALL_NUMBERS(TW_FLOAT32, float, -INFINITY);
    CHECK_SMALL_NUMBERS(TW_FLOAT64, double, -INFINITY);
}

static void integer_sums_wrap(void **state) {
    CHECK(TW_INT32, int32_t, 1, 1, (INT32_MAX, -5), (1, 2), (-3));
    CHECK(TW_INT32, int32_t, 1, 1, (INT32_MIN, 7), (-1, 7), (INT32_MAX));
    CHECK(TW_INT32, int32_t, 1, 2, (-(1 << 30)), (-(1 << 30), 3), (INT32_MIN, 3 - (1 << 30)));
}

#define CHECK_SPECIAL_FLOATS(type, item, tiny, huge)                                               \
    CHECK(type, item, 1, 2, (-0.0, -1), (-0.0, 0.0, -0.0, -0.0), (0.0, 0.0));                      \
    CHECK(type, item, 2, 1, (NAN, 1, 1, -NAN), (2, 3), (4, 3));                                    \
    CHECK(type, item, 1, 3, (INFINITY), (-INFINITY, NAN, 0), (-INFINITY, -INFINITY, INFINITY));    \
    CHECK(type, item, 1, 2, (tiny, 0), (tiny, -2 * (tiny), 0, -1), (2 * (tiny), -(tiny)));         \
    CHECK(type, item, 2, 2, (huge, -(huge)), (huge, -(huge)), (INFINITY, 0, 0, -INFINITY))

static void zeros_infinities_and_nans(void **state) {
    CHECK_SPECIAL_FLOATS(TW_FLOAT32, float, FLT_TRUE_MIN, FLT_MAX);
    CHECK_SPECIAL_FLOATS(TW_FLOAT64, double, DBL_TRUE_MIN, DBL_MAX);
}

/* Entry [i][j] is lift - (i * row_step - j * column_step)^2 / scale. */
static void *parabolas(tw_type type, int rows, int columns, int row_step, int column_step,
                       int scale, int lift) {
    void *matrix = allocate((size_t)rows * (size_t)(columns * tw_type_size(type)));
    for (int n = 0; n < rows * columns; n++) {
        const int gap = n / columns * row_step - n % columns * column_step;
        const int entry = lift - gap * gap / scale;
        tw_set_value(matrix, tw_type_size(type), n,
                     type == TW_INT32 ? (tw_value){.int32 = entry} : tw_from_double(type, entry));
    }
    return matrix;
}

/* The largest of -(2i - k)^2 - (k - 2j)^2 is -2 (i - j)^2, and only k = i + j reaches it. */
static void every_depth_counts(void **state) {
    enum { ROWS = 390, COLUMNS = 204, DEPTH = ROWS + COLUMNS - 1 };
    for (int t = 0; t < TW_COUNT(types); t++) {
        for (int depth = DEPTH; depth <= DEPTH + 3; depth += 3) {
            void *a = parabolas(types[t], ROWS, depth, 2, 1, 1, 900);
            void *b = parabolas(types[t], depth, COLUMNS, 1, 2, 1, 100);
            void *c = parabolas(types[t], ROWS, COLUMNS, 2, 2, 2, 1000);
            assert_product(types[t], ROWS, COLUMNS, depth, a, b, c);
            free(a), free(b), free(c);
        }
    }
}

/* Merges such a product into a c that is higher on some diagonals and lower on the others. */
static void assert_accumulates(tw_type type, int depth, bool shared) {
    enum { SIDE = 70, COUNT = SIDE * SIDE };
    const int size = tw_type_size(type);
    void *a = parabolas(type, SIDE, depth, 2, 1, 1, 900);
    void *b = parabolas(type, depth, SIDE, 1, 2, 1, 100);
    void *c = parabolas(type, SIDE, SIDE, 1, 1, 1, 300);
    void *expected = allocate((size_t)size * COUNT);
    tw_maxplus_job job = {a, b, expected, SIDE, SIDE, depth, type, true};
    tw_maxplus_reference(&job);
    for (int n = 0; n < COUNT; n++)
        if (tw_less(type, tw_get_value(expected, size, n), tw_get_value(c, size, n)))
            tw_set_value(expected, size, n, tw_get_value(c, size, n));
    tw_trial trial = {.context = context, .memory = TW_MEMORY_GPU};
    job.a = tw_trial_array(&trial, "a", size, SIDE * depth, a, a);
    job.b = tw_trial_array(&trial, "b", size, SIDE * depth, b, b);
    job.c = tw_trial_array(&trial, "c", size, COUNT, c, expected);
    assert_ok(trial.status);
    const tw_machine machine = tw_machine_of(context);
    const tw_plan plan = tw_maxplus_gpu_plan(&machine, &job, shared);
    assert_ok(tw_gpu_begin(context, TW_MEMORY_GPU));
    assert_ok(tw_trial_end(&trial, tw_gpu_end(context, plan.variant->run(context, &job, &plan))));
    free(a), free(b), free(c), free(expected);
}

static void the_gpu_accumulates(void **state) {
    if (!tw_get_info(context)->gpu_name)
        skip();
    for (int t = 0; t < TW_COUNT(types); t++) {
        for (int shared = 0; shared < 2; shared++) {
            assert_accumulates(types[t], 4, shared);
            assert_accumulates(types[t], 139, shared);
        }
    }
}

static void bad_calls_write_nothing(void **state) {
    int32_t m[6] = {1, 2, 3, 4, 5, 6};
    const int64_t most = INT32_MAX;
#define CALL(...) tw_max_plus(context, TW_MEMORY_HOST, __VA_ARGS__)
    assert_refused(CALL(TW_INT64, 1, 1, 1, m, m, m + 2), TW_ERROR_ARGUMENT, "TW_INT32");
    assert_refused(CALL(TW_INT32, -1, 1, 1, m, m, m + 2), TW_ERROR_ARGUMENT, "rows");
    assert_refused(CALL(TW_INT32, 1, most + 1, 1, m, m, m + 2), TW_ERROR_LIMIT, "columns");
    assert_refused(CALL(TW_INT32, 0, 1, -1, m, m, m + 2), TW_ERROR_ARGUMENT, "depth");
    assert_refused(CALL(TW_FLOAT64, most, 1, most, m, m, m + 2), TW_ERROR_LIMIT, "2^48");
    assert_refused(CALL(TW_INT32, 1, 1, 1, m, NULL, m + 2), TW_ERROR_ARGUMENT, "of b are NULL");
    assert_refused(CALL(TW_INT32, 1, 1, 0, m, m, NULL), TW_ERROR_ARGUMENT, "of c are NULL");
    assert_refused(CALL(TW_INT32, 1, 1, 2, m, m + 2, m + 3), TW_ERROR_ARGUMENT, "overlap");
    assert_refused(CALL(TW_INT32, 1, 1, 1, (char *)m + 1, m, m + 2), TW_ERROR_ARGUMENT, "aligned");
    assert_ok(CALL(TW_INT32, 0, 5, 5, NULL, NULL, NULL));
    assert_ok(CALL(TW_INT32, 2, 0, 1, m, NULL, m));
#undef CALL
    assert_memory_equal(m, ARRAY(int32_t, (1, 2, 3, 4, 5, 6)), sizeof m);
}

/* In the order of their blocks, the pieces run through every slab of every tile once. */
static void assert_cut(const tw_maxplus_job *job, int rows, int blocks) {
    const tw_maxplus_cut cut = tw_maxplus_cut_job(job, rows, blocks);
    assert_true(TW_CEIL_DIV(cut.units, cut.share) <= blocks || cut.share == cut.slabs);
    tw_maxplus_piece next = {0};
    for (int64_t unit = 0; unit < cut.units;) {
        const int64_t end = TW_MIN((unit / cut.share + 1) * cut.share, cut.units);
        const tw_maxplus_piece piece = tw_maxplus_piece_at(&cut, rows, unit, end);
        assert_true(piece.row == next.row && piece.column == next.column);
        assert_int_equal(piece.first_slab, next.first_slab);
        assert_in_range(piece.end_slab - piece.first_slab, 1, end - unit);
        assert_true(piece.row < job->rows && piece.column < job->columns);
        unit += piece.end_slab - piece.first_slab;
        next.first_slab = piece.end_slab;
        if (piece.end_slab * (int64_t)TW_MAXPLUS_SLAB(rows, tw_type_size(job->type)) < job->depth)
            continue;
        next = next.row + rows < job->rows
                   ? (tw_maxplus_piece){.row = next.row + rows, .column = next.column}
                   : (tw_maxplus_piece){.column = next.column + TW_MAXPLUS_TILE_COLUMNS};
    }
    assert_true(next.column >= job->columns);
}

static void pieces_cover_the_product(void **state) {
    uint64_t random = 1;
    for (int round = 0; round < 600; round++) {
        tw_maxplus_job job = {.type = types[tw_random_below(&random, 3)]};
        job.rows = 1 + tw_random_below(&random, 700);
        job.columns = 1 + tw_random_below(&random, 700);
        job.depth = 1 + tw_random_below(&random, 700);
        assert_cut(&job, ARRAY(int, (16, 64, 128))[round % 3], 1 + tw_random_below(&random, 99));
    }
    assert_cut(&(tw_maxplus_job){.rows = 129, .columns = 1, .depth = INT32_MAX}, 128, 264);
}

/* a is read in vectors along the depth, and b in rows: both find the same depth in each place. */
static void slabs_cover_the_depth_and_no_more(void **state) {
    enum { SLAB = 16 };
    for (int width = 1; width <= 4; width *= 2) {
        for (int depth = width; depth < 64; depth += width) {
            uint64_t seen = 0;
            for (int n = 0; n < TW_CEIL_DIV(depth, SLAB) * SLAB; n++) {
                const int start = tw_maxplus_slab_start(n / SLAB, SLAB, depth);
                const uint32_t k = start + tw_maxplus_inside(n % SLAB, depth, width);
                const uint32_t vector = tw_maxplus_inside(n % SLAB - n % width, depth, width);
                assert_int_equal(start % width, 0);
                assert_int_equal(k, start + vector + n % width);
                assert_in_range(k, 0, depth - 1);
                seen |= UINT64_C(1) << k;
            }
            assert_int_equal(seen, (UINT64_C(1) << depth) - 1);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_products),
        cmocka_unit_test(integer_sums_wrap),
        cmocka_unit_test(zeros_infinities_and_nans),
        cmocka_unit_test(every_depth_counts),
        cmocka_unit_test(the_gpu_accumulates),
        cmocka_unit_test(bad_calls_write_nothing),
        cmocka_unit_test(pieces_cover_the_product),
        cmocka_unit_test(slabs_cover_the_depth_and_no_more),
    };
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
