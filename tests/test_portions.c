/* Jobs in a budget of GPU memory that is far below their size. The CPU rehearses the same portions.
 */
#include <stdio.h>

#include "core/context.h"
#include "jobs.h"

enum { BUDGET = 1 << 18 };

static int rounds = 12;

static void assert_job(const job *which, uint64_t seed, int64_t bytes, uint64_t budget,
                       int threads) {
    uint64_t digest;
    assert_ok(tw_set_gpu_memory(context, budget));
    assert_ok(tw_set_threads(context, threads));
    const tw_status status = run_job(which, context, seed, bytes, &digest);
    if (status != TW_OK || digest != right_digest(which, seed, bytes))
        fail_msg("%s, seed %d, %d bytes in %d, on %d threads: %s", which->name, (int)seed,
                 (int)bytes, (int)budget, threads, status ? tw_message(context) : "wrong answer");
}

static void every_operation_gives_the_same_bits(void **state) {
    for (const job *each = jobs; each->name; each++)
        for (int round = 0; round < rounds; round++)
            assert_job(each, (uint64_t)round, (3 + round % 3) * BUDGET, BUDGET, 1 + round % 4);
}

static void runs_are_merged_in_several_passes(void **state) {
    for (int round = 0; round < rounds; round++)
        assert_job(&jobs[2], 100 + (uint64_t)round, 1 << 19, 100000, 2);
}

/* Copies of this size are staged by threads of their own. */
static void large_portions(void **state) {
    if (context->rehearses)
        skip();
    for (const job *each = jobs; each->name; each++)
        assert_job(each, 1, 48 << 20, 40 << 20, 8);
}

static void what_cannot_fit_is_refused(void **state) {
    if (context->rehearses)
        skip();
    uint64_t digest;
    assert_ok(tw_set_gpu_memory(context, 100));
    for (const job *each = jobs; each->name; each++)
        assert_refused(run_job(each, context, 0, BUDGET, &digest), TW_ERROR_MEMORY, "GPU memory");
}

typedef struct {
    double last;
    int calls, allowed;
} watch;

static int look(void *untyped, double fraction) {
    watch *own = untyped;
    own->last = fraction < own->last || fraction > 1 ? 2 : fraction;
    return ++own->calls >= own->allowed;
}

static void both_threads_stop_when_cancelled(void **state) {
    enum { PAIRS = 20000, LENGTH = 4000 };
    char *symbols = random_dna((size_t)PAIRS * LENGTH / 8 + LENGTH, 1);
    int64_t *numbers = allocate((2 * PAIRS + 1) * sizeof *numbers);
    for (int64_t i = 0; i <= PAIRS; i++)
        numbers[i] = i * LENGTH / 8;
    const tw_strings queries = {symbols, numbers, PAIRS};
    const tw_strings target = {symbols, (const int64_t[]){0, 10 * LENGTH}, 1};
    const tw_edit_results results = {sizeof results, numbers + PAIRS + 1, NULL, NULL};
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    watch own = {.allowed = 1};
    assert_ok(tw_set_gpu_memory(context, BUDGET));
    assert_ok(tw_set_threads(context, 2));
    assert_ok(tw_set_progress(context, look, &own));
    assert_refused(tw_edit_batch(context, TW_MEMORY_HOST, &queries, &target, &options, &results),
                   TW_CANCELLED, "cancelled");
    assert_ok(tw_set_progress(context, NULL, NULL));
    assert_non_null(context->twin);
    assert_true(own.calls == 1 && own.last < 1);
    free(numbers);
    free(symbols);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_gives_the_same_bits),
        cmocka_unit_test(runs_are_merged_in_several_passes),
        cmocka_unit_test(large_portions),
        cmocka_unit_test(what_cannot_fit_is_refused),
        cmocka_unit_test(both_threads_stop_when_cancelled),
    };
    open_context(argv[argc - 1]);
    context->rehearses = context->device == TW_DEVICE_CPU;
    const char *asked = getenv("TRUEWARP_ROUNDS");
    rounds = asked ? (int)strtol(asked, NULL, 10) : rounds;
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
