/* Copies, the pool, and calls on GPU memory. */
#include "support.h"

static void *const per_thread_stream = (void *)2; /* CU_STREAM_PER_THREAD */

static void *on_gpu(const void *host, size_t bytes) {
    void *memory;
    assert_ok(tw_gpu_alloc(context, bytes, &memory));
    assert_ok(tw_gpu_upload(context, memory, host, bytes));
    return memory;
}

static void copies_are_exact_around_their_pieces(void **state) {
    const size_t mib = 1 << 20;
    const size_t sizes[] = {0, 1, 4 * mib - 1, 4 * mib, 4 * mib + 1, 18 * mib, 131 * mib + 5};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_ok(tw_set_stream(context, i % 2 ? per_thread_stream : NULL));
        char *sent = random_dna(sizes[i] + 1, i);
        char *received = calloc(sizes[i] + 1, 1);
        void *memory = on_gpu(sent + 1, sizes[i]);
        assert_ok(tw_gpu_download(context, received, memory, sizes[i]));
        assert_int_equal(memcmp(received, sent + 1, sizes[i]), 0);
        assert_int_equal(received[sizes[i]], 0);
        assert_ok(tw_gpu_free(context, memory));
        free(sent);
        free(received);
    }
}

static void the_pool_does_not_grow_with_calls(void **state) {
    enum { LENGTH = 8000000 };
    char *bases = random_dna(LENGTH, 1);
    uint64_t peak = 0;
    for (int call = 0; call < 8; call++) {
        int64_t distance;
        tw_edit_options options = {
            sizeof options, TW_EDIT_PREFIX, TW_SYMBOLS_BYTES, TW_NO_LIMIT, 0, 0};
        assert_ok(tw_edit(context, bases, 100, bases, LENGTH, &options, &distance, NULL, NULL));
        assert_int_equal(distance, 0);
        peak = call ? peak : tw_get_info(context)->gpu_pool_peak_bytes;
    }
    assert_true(peak >= LENGTH);
    assert_int_equal(tw_get_info(context)->gpu_pool_peak_bytes, peak);
    free(bases);
}

static void too_much_memory_is_a_clean_error(void **state) {
    void *memory;
    assert_refused(tw_gpu_alloc(context, 2 * tw_get_info(context)->gpu_bytes, &memory),
                   TW_ERROR_MEMORY, "GPU memory");
    assert_null(memory);
}

static void calls_on_gpu_memory(void **state) {
    const int64_t offsets[] = {0, 6, 13};
    int64_t distances[2] = {0};
    void *arrays[] = {on_gpu("kittensitting", 13), on_gpu(offsets, sizeof offsets),
                      on_gpu((int64_t[]){0, 6, 5}, sizeof offsets),
                      on_gpu(distances, sizeof distances)};
    tw_strings two = {arrays[0], arrays[1], 2};
    tw_strings first = {arrays[0], arrays[1], 1};
    tw_edit_results results = {sizeof results, arrays[3], NULL, NULL};

    tw_strings on_host = {"kittensitting", arrays[1], 2};
    assert_refused(tw_edit_batch(context, TW_MEMORY_GPU, &on_host, &first, NULL, &results),
                   TW_ERROR_ARGUMENT, "queries' symbols");
    tw_strings falling = {arrays[0], arrays[2], 2};
    assert_refused(tw_edit_batch(context, TW_MEMORY_GPU, &two, &falling, NULL, &results),
                   TW_ERROR_ARGUMENT, "target 1");
    tw_strings absent = {NULL, arrays[1], 2};
    assert_refused(tw_edit_batch(context, TW_MEMORY_GPU, &absent, &first, NULL, &results),
                   TW_ERROR_ARGUMENT, "NULL");

    assert_ok(tw_set_stream(context, per_thread_stream));
    assert_ok(tw_edit_batch(context, TW_MEMORY_GPU, &two, &first, NULL, &results));
    assert_ok(tw_gpu_download(context, distances, arrays[3], sizeof distances));
    assert_memory_equal(distances, ((int64_t[]){0, 3}), sizeof distances);
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        assert_ok(tw_gpu_free(context, arrays[i]));
}

static void a_started_gpu_gets_only_the_jobs_it_wins(void **state) {
    enum { LENGTH = 400000 };
    char *bases = random_dna((size_t)2 * LENGTH, 2);
    int64_t distance;
    assert_ok(tw_set_device(context, TW_DEVICE_AUTO, 0));
    assert_ok(tw_set_threads(context, 1));
    assert_ok(tw_edit(context, bases, 100, bases + LENGTH, 100, NULL, &distance, NULL, NULL));
    assert_int_equal(tw_get_step(context, 0)->device, TW_DEVICE_CPU);
    assert_ok(tw_edit(context, bases, LENGTH, bases + LENGTH, LENGTH, NULL, &distance, NULL, NULL));
    assert_int_equal(tw_get_step(context, 0)->device, TW_DEVICE_CUDA);
    free(bases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_are_exact_around_their_pieces),
        cmocka_unit_test(the_pool_does_not_grow_with_calls),
        cmocka_unit_test(too_much_memory_is_a_clean_error),
        cmocka_unit_test(calls_on_gpu_memory),
        cmocka_unit_test(a_started_gpu_gets_only_the_jobs_it_wins),
    };
    open_context("cuda");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
