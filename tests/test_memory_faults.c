/* Each allocation of host memory fails in turn. The linker sends the library's through here. */
#include <stdatomic.h>
#include <stdio.h>

#include "core/context.h"
#include "jobs.h"

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *block);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes);
void __wrap_free(void *block);

/* So many allocations succeed before one fails. It is negative once that is past. */
static atomic_long patience = -1;
static atomic_long live;

static void *counted(void *block) {
    live += block != NULL;
    return block;
}

void *__wrap_malloc(size_t bytes) {
    return patience-- ? counted(__real_malloc(bytes)) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return patience-- ? counted(__real_calloc(count, size)) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return patience-- ? counted(__real_aligned_alloc(alignment, bytes)) : NULL;
}

void __wrap_free(void *block) {
    live -= block != NULL;
    __real_free(block);
}

typedef struct {
    const job *which;
    uint64_t seed, budget;
    int64_t bytes;
    const char *operation, *variant;
} attempt;

/* Whether the job got as far as the failure. `own` is then tried again, and destroyed. */
static bool meets_failure(attempt how, long turn, uint64_t right, tw_context **own) {
    patience = turn;
    uint64_t digest = 0;
    tw_status status = TW_ERROR_MEMORY;
    if (*own || (*own = tw_create())) {
        (*own)->rehearses = how.budget && context->device == TW_DEVICE_CPU;
        tw_set_threads(*own, 2);
        tw_set_explain(*own, turn % 2 == 1);
        tw_set_gpu_memory(*own, how.budget);
        tw_force_variant(*own, how.operation, how.variant);
        if ((status = tw_set_device(*own, context->device, 0)) == TW_OK)
            status = run_job(how.which, *own, how.seed, how.bytes, &digest);
    }
    const bool met = atomic_exchange(&patience, -1) < 0;
    const bool clean =
        status == TW_OK ? digest == right
        : met           ? status == TW_ERROR_MEMORY && (!*own || strstr(tw_message(*own), "memory"))
                        : status == TW_ERROR_UNSUPPORTED;
    if (!clean)
        fail_msg("%s, seed %d, %s, allocation %ld: status %d, '%s'", how.which->name, (int)how.seed,
                 how.variant ? how.variant : "planned", turn, status, tw_message(*own));
    return met;
}

/* Starting a context on the GPU takes too long to do for every turn. */
static void fail_in_turn(attempt how) {
    const uint64_t right = right_digest(how.which, how.seed, how.bytes);
    const long before = live;
    tw_context *own = NULL;
    long turn = 0;
    for (; meets_failure(how, turn, right, &own); turn++) {
        if (context->device == TW_DEVICE_CPU || turn < 4) {
            tw_destroy(own);
            own = NULL;
        }
    }
    tw_destroy(own);
    assert_true(turn >= 2);
    if (live != before)
        fail_msg("%s, seed %d: %ld blocks leak", how.which->name, (int)how.seed, live - before);
}

static void as_planned(void **state) {
    for (const job *each = jobs; each->name; each++)
        for (uint64_t seed = 0; seed < 4; seed++)
            fail_in_turn((attempt){each, seed, 0, 1 << 15, "edit", NULL});
}

static void under_every_variant(void **state) {
    const tw_variant_info *variant;
    for (int i = 0; (variant = tw_get_variant(context, i)); i++)
        for (const job *each = jobs; variant->available && each->name; each++)
            for (uint64_t seed = 0; seed < 2 && !strcmp(each->name, variant->operation); seed++)
                fail_in_turn((attempt){each, seed, 0, 1 << 12, variant->operation, variant->name});
}

static void in_portions(void **state) {
    for (const job *each = jobs; each->name; each++)
        fail_in_turn((attempt){each, 1, 1 << 18, 1 << 18, "edit", NULL});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(as_planned),
                                       cmocka_unit_test(under_every_variant),
                                       cmocka_unit_test(in_portions)};
    open_context(argv[argc - 1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
