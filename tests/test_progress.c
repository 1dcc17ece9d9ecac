/* Progress and cancellation, on work that would take far longer than the test waits. */
#include <pthread.h>
#include <unistd.h>

#include "core/parallel.h"
#include "support.h"

enum { LENGTH = 40000000, CALLS_BEFORE_CANCEL = 3 };

typedef struct {
    pthread_t caller;
    int calls;
    double last;
    bool sound;
} watcher;

static int watch(void *user, double fraction) {
    watcher *seen = user;
    seen->sound &=
        fraction >= seen->last && fraction <= 1 && pthread_equal(pthread_self(), seen->caller);
    seen->last = fraction;
    return ++seen->calls == CALLS_BEFORE_CANCEL;
}

/* `count` queries of length `m`, each searched for in a target of length `n`. */
static void check_cancels(const char *bases, int count, int64_t m, int64_t n) {
    int64_t *offsets = malloc(((size_t)count + 1) * sizeof *offsets);
    int64_t *distances = malloc((size_t)count * sizeof *distances);
    for (int i = 0; i <= count; i++)
        offsets[i] = i * m;
    const int64_t target_offsets[] = {LENGTH - n, LENGTH};
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX;
    watcher seen = {pthread_self(), 0, 0, true};
    assert_ok(tw_set_progress(context, watch, &seen));
    assert_refused(
        tw_edit_batch(context, TW_MEMORY_HOST, &(tw_strings){bases, offsets, count},
                      &(tw_strings){bases, target_offsets, 1}, &options,
                      &(tw_edit_results){sizeof(tw_edit_results), distances, NULL, NULL}),
        TW_CANCELLED, "cancelled");
    assert_int_equal(seen.calls, CALLS_BEFORE_CANCEL);
    assert_true(seen.sound);

    /* The context is still usable. */
    assert_ok(tw_edit(context, "kitten", 6, "sitting", 7, NULL, distances, NULL, NULL));
    assert_int_equal(distances[0], 3);
    assert_ok(tw_set_progress(context, NULL, NULL));
    free(offsets);
    free(distances);
}

static void long_work_reports_and_can_be_cancelled(void **state) {
    char *bases = random_dna(LENGTH, 1);
    check_cancels(bases, 1, 20000000, 20000000);
    check_cancels(bases, 400000, 50, 4000000);
    check_cancels(bases, 20000, 1000, 2000000);
    free(bases);
}

static int ignore_hits(void *user, const tw_hits *hits) {
    return 0;
}

/* `count` queries of length `m`, against each other or against one long target. */
static void check_search_cancels(const char *bases, int count, int64_t m, tw_edit_mode mode) {
    int64_t *offsets = allocate(((size_t)count + 1) * sizeof *offsets);
    for (int i = 0; i <= count; i++)
        offsets[i] = i * m;
    const tw_strings target = {bases, ARRAY(int64_t, (LENGTH / 2, LENGTH)), 1};
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = mode;
    options.best = 1;
    watcher seen = {pthread_self(), 0, 0, true};
    assert_ok(tw_set_progress(context, watch, &seen));
    assert_refused(tw_search(context, TW_MEMORY_HOST, &(tw_strings){bases, offsets, count},
                             mode == TW_EDIT_GLOBAL ? NULL : &target, &options, ignore_hits, NULL),
                   TW_CANCELLED, "cancelled");
    assert_int_equal(seen.calls, CALLS_BEFORE_CANCEL);
    assert_true(seen.sound);
    assert_ok(tw_set_progress(context, NULL, NULL));
    free(offsets);
}

static void a_search_reports_and_can_be_cancelled(void **state) {
    char *bases = random_dna(LENGTH, 1);
    check_search_cancels(bases, 500000, 40, TW_EDIT_GLOBAL);
    check_search_cancels(bases, 100000, 150, TW_EDIT_INFIX);
    check_search_cancels(bases, 4000, 5000, TW_EDIT_INFIX);
    free(bases);
}

/* `count` sequences of `length` symbols, under a dense model. */
static void check_decoding_cancels(int states, int count, int64_t length) {
    enum { SYMBOLS = 256 };
    char *bases = random_dna((size_t)(count * length), 2);
    double *probabilities = allocate((size_t)(states * (states + SYMBOLS)) * sizeof(double));
    int64_t *offsets = allocate(((size_t)count + 1) * sizeof *offsets);
    uint64_t random = 3;
    for (int i = 0; i < states * (states + SYMBOLS); i++)
        probabilities[i] = 0.5 + tw_random_fraction(&random) / 2;
    for (int i = 0; i <= count; i++)
        offsets[i] = i * length;
    const tw_hmm model = {sizeof model,       states,
                          TW_FLOAT64,         .transitions = probabilities,
                          .symbols = SYMBOLS, .emissions = probabilities + states * states};
    tw_observations observations = {sizeof observations, TW_OBSERVED_BYTES, .steps = count * length,
                                    .values = bases, .sequences = {offsets, count}};
    const tw_viterbi_results results = {sizeof results, allocate((size_t)(2 * count * length)), 2,
                                        NULL, NULL};
    watcher seen = {pthread_self(), 0, 0, true};
    assert_ok(tw_set_progress(context, watch, &seen));
    assert_refused(tw_viterbi(context, TW_MEMORY_HOST, &model, &observations, NULL, &results),
                   TW_CANCELLED, "cancelled");
    assert_int_equal(seen.calls, CALLS_BEFORE_CANCEL);
    assert_true(seen.sound);

    /* The context is still usable. */
    assert_ok(tw_set_progress(context, NULL, NULL));
    observations.steps = 2;
    observations.sequences = (tw_segments){NULL, 0};
    assert_ok(tw_viterbi(context, TW_MEMORY_HOST, &model, &observations, NULL, &results));
    free(bases), free(probabilities), free(offsets), free(results.paths);
}

static void decoding_reports_and_can_be_cancelled(void **state) {
    check_decoding_cancels(1000, 1, LENGTH);
    check_decoding_cancels(1000, 200000, 200);
}

static void sleep_on_other_threads(const void *shared, void *scratch, int64_t first, int64_t end) {
    static atomic_bool other_thread_came;
    if (pthread_equal(pthread_self(), ((const watcher *)shared)->caller)) {
        while (!other_thread_came)
            usleep(100);
        return;
    }
    other_thread_came = true;
    for (int waited = 0; waited < 20000 && !tw_progress_cancelled(&context->progress); waited++)
        usleep(1000);
}

static void the_caller_reports_after_its_own_share(void **state) {
    watcher seen = {pthread_self(), 0, 0, true};
    assert_ok(tw_set_progress(context, watch, &seen));
    tw_progress_start(&context->progress);
    assert_ok(tw_parallel_for(context, &(tw_loop){2, 1, 2, 0, sleep_on_other_threads, &seen}));
    assert_int_equal(seen.calls, CALLS_BEFORE_CANCEL);
    assert_ok(tw_set_progress(context, NULL, NULL));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_work_reports_and_can_be_cancelled),
                                       cmocka_unit_test(a_search_reports_and_can_be_cancelled),
                                       cmocka_unit_test(decoding_reports_and_can_be_cancelled),
                                       cmocka_unit_test(the_caller_reports_after_its_own_share)};
    open_context(argv[1]);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
