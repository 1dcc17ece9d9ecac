/* Counts over 2^32, on the planner's choice of variant. The arrays and the sort's scratch take up
 * to 64 GB on the device, so this runs only if TRUEWARP_HUGE is set. */
#include <stdio.h>
#include <sys/mman.h>

#include "core/common.h"
#include "support.h"

#define EDGE (INT64_C(1) << 32)

/* Every PERIODth key is 0, and no other is. Even the others number over 2^32. */
#define PERIOD (EDGE >> 12)
#define COUNT (EDGE + PERIOD + 3)
#define ZEROS (COUNT / PERIOD + 1)

/* Arrays in GPU memory are filled and checked a piece at a time, in a window of host memory. */
#define PIECE (EDGE >> 6)

static tw_memory memory;
static uint32_t *keys, *results, *window;
static uint64_t keys_checksum;

static void *make_array(tw_memory in, int64_t items) {
    const size_t bytes = (size_t)items * sizeof(uint32_t);
    void *array = NULL;
    if (in == TW_MEMORY_GPU) {
        assert_ok(tw_gpu_alloc(context, bytes, &array));
        return array;
    }
    array = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(array, MAP_FAILED);
    madvise(array, bytes, MADV_HUGEPAGE);
    return array;
}

/* The items in host memory, until the next call. */
static const void *view(const uint32_t *items, int64_t count) {
    if (memory == TW_MEMORY_HOST)
        return items;
    assert_ok(tw_gpu_download(context, window, items, (size_t)count * sizeof *items));
    return window;
}

typedef uint32_t formula(int64_t index);

/* Returns a checksum that does not depend on the order. */
static uint64_t fill(uint32_t *array, int64_t count, formula *item) {
    uint64_t checksum = 0;
    for (int64_t first = 0; first < count; first += PIECE) {
        const int64_t length = TW_MIN(count - first, PIECE);
        uint32_t *piece = memory == TW_MEMORY_GPU ? window : array + first;
#pragma omp parallel for reduction(+ : checksum)
        for (int64_t i = 0; i < length; i++) {
            piece[i] = item(first + i);
            checksum += hash(piece[i]);
        }
        if (memory == TW_MEMORY_GPU)
            assert_ok(tw_gpu_upload(context, array + first, piece, (size_t)length * sizeof *piece));
    }
    return checksum;
}

static void assert_results(int64_t count, formula *item) {
    for (int64_t first = 0; first < count; first += PIECE) {
        const int64_t length = TW_MIN(count - first, PIECE);
        const uint32_t *piece = view(results + first, length);
        int64_t first_wrong = count;
#pragma omp parallel for reduction(min : first_wrong)
        for (int64_t i = 0; i < length; i++)
            if (piece[i] != item(first + i))
                first_wrong = TW_MIN(first_wrong, first + i);
        assert_int_equal(first_wrong, count);
    }
}

static uint32_t key_at(int64_t index) {
    const uint32_t bits = (uint32_t)hash(index);
    return index % PERIOD ? TW_MAX(bits, 1) : 0;
}

static int set_up(void **state) {
    window = make_array(TW_MEMORY_HOST, PIECE);
    keys = make_array(memory, COUNT);
    results = make_array(memory, COUNT);
    keys_checksum = fill(keys, COUNT, key_at);
    return 0;
}

static uint32_t two_ones(int64_t index) {
    return index == 1 || index == EDGE;
}

static uint32_t their_sum(int64_t index) {
    return (index >= 1) + (index >= EDGE);
}

static void scan(void **state) {
    fill(results, EDGE + 1, two_ones);
    assert_ok(tw_scan(context, memory, TW_UINT32, EDGE + 1, results, results, NULL));
    assert_results(EDGE + 1, their_sum);
}

static int64_t compact(tw_keep keep, uint32_t *values, int64_t *indices) {
    const tw_compact_options options = {.size = sizeof options, .keep = keep};
    const tw_compact_results outputs = {sizeof outputs, make_array(memory, 2), values, indices};
    assert_ok(tw_compact(context, memory, TW_UINT32, COUNT, keys, &options, &outputs));
    return *(const int64_t *)view((const uint32_t *)outputs.kept, 2);
}

static uint32_t nonzero_key_at(int64_t place) {
    return key_at(place + place / (PERIOD - 1) + 1);
}

static void compaction(void **state) {
    assert_int_equal(compact(TW_KEEP_EQUAL, NULL, (int64_t *)results), ZEROS);
    const int64_t *indices = view(results, 2 * ZEROS);
    for (int64_t i = 0; i < ZEROS; i++)
        assert_int_equal(indices[i], i * PERIOD);

    assert_int_equal(compact(TW_KEEP_NOT_EQUAL, results, NULL), COUNT - ZEROS);
    assert_results(COUNT - ZEROS, nonzero_key_at);
}

static void sort(void **state) {
    assert_ok(tw_sort(context, memory, TW_UINT32, COUNT, keys, results, NULL));
    uint64_t checksum = 0;
    int64_t falls = 0;
    uint32_t last = 0;
    for (int64_t first = 0; first < COUNT; first += PIECE) {
        const int64_t length = TW_MIN(COUNT - first, PIECE);
        const uint32_t *piece = view(results + first, length);
#pragma omp parallel for reduction(+ : checksum, falls)
        for (int64_t i = 0; i < length; i++) {
            checksum += hash(piece[i]);
            falls += piece[i] < (i ? piece[i - 1] : last);
        }
        last = piece[length - 1];
    }
    assert_int_equal(falls, 0);
    assert_int_equal(checksum, keys_checksum);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scan), cmocka_unit_test(compaction),
                                       cmocka_unit_test(sort)};
    if (!getenv("TRUEWARP_HUGE")) {
        puts("TRUEWARP_HUGE is not set");
        return SKIPPED;
    }
    open_context(argv[1]);
    memory = tw_get_info(context)->gpu_name ? TW_MEMORY_GPU : TW_MEMORY_HOST;
    return close_context(cmocka_run_group_tests(tests, set_up, NULL));
}
