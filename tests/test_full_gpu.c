/* A GPU whose memory others hold. It takes all that is free, so it runs alone. */
#include "jobs.h"

#include "core/common.h"

enum { BLOCKS = 40 };

/* Leaves about `spare` bytes free. */
static void fill_gpu(size_t spare, void *blocks[BLOCKS]) {
    void *kept = NULL;
    if (spare)
        assert_ok(tw_gpu_alloc(context, spare, &kept));
    for (int i = 0; i < BLOCKS; i++)
        tw_gpu_alloc(context, (size_t)1 << 20 << (BLOCKS - 1 - i) / 2, &blocks[i]);
    assert_ok(tw_gpu_free(context, kept));
}

static void empty_gpu(void *blocks[BLOCKS]) {
    for (int i = 0; i < BLOCKS; i++)
        assert_ok(tw_gpu_free(context, blocks[i]));
}

static void what_is_free_is_the_budget(void **state) {
    enum { SPARE = 160 << 20, BYTES = 200 << 20 };
    void *blocks[BLOCKS];
    fill_gpu(SPARE, blocks);
    for (const job *each = jobs; each->name && strcmp(each->name, "align") != 0; each++) {
        uint64_t digest;
        if (run_job(each, context, 1, BYTES, &digest) || digest != right_digest(each, 1, BYTES))
            fail_msg("%s: %s", each->name, tw_message(context));
    }
    empty_gpu(blocks);
}

static void with_nothing_free_the_cpu_takes_over(void **state) {
    enum { LENGTH = 200000 };
    char *query = random_dna(LENGTH, 1);
    char *target = random_dna(LENGTH, 2);
    int64_t distances[2];
    void *blocks[BLOCKS];
    assert_ok(tw_edit(context, query, LENGTH, target, LENGTH, NULL, &distances[0], NULL, NULL));
    fill_gpu(0, blocks);
    tw_context *own = tw_create();
    assert_int_equal(tw_set_device(own, TW_DEVICE_CUDA, 0), TW_ERROR_MEMORY);
    assert_int_equal(tw_edit(own, query, LENGTH, target, LENGTH, NULL, &distances[1], NULL, NULL),
                     TW_OK);
    assert_non_null(strstr(tw_message(own), "the CPU did the work"));
    assert_int_equal(distances[0], distances[1]);
    tw_destroy(own);
    empty_gpu(blocks);
    free(query);
    free(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(with_nothing_free_the_cpu_takes_over),
                                       cmocka_unit_test(what_is_free_is_the_budget)};
    open_context("cuda");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
