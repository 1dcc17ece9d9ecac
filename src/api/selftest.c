/* Walks every operation's variants over its test cases. */
#include <stdio.h>
#include <stdlib.h>

#include "api/catalogue.h"
#include "tune/planner.h"

/* A variant with more settings than this gives each case only every seventh, starting at another
 * one each time. Every setting still meets several cases, and the test stays quick. */
enum { FEW_SETTINGS = 16, SETTING_STRIDE = 7 };

typedef struct {
    int checks;
    char failure[2 * TW_MESSAGE_SIZE];
} tally;

static int setting_stride(const tw_variant *variant) {
    int count = 1;
    for (tw_setting setting = tw_first_setting(variant); tw_next_setting(variant, &setting);)
        count++;
    return count > FEW_SETTINGS ? SETTING_STRIDE : 1;
}

static void check_variant(tw_context *context, const tw_operation *operation,
                          const tw_variant *variant, const void *test_case, int case_index,
                          tally *result) {
    int stride = setting_stride(variant);
    int turn = case_index;
    tw_setting setting = tw_first_setting(variant);
    do {
        if (turn++ % stride)
            continue;
        /* Left to the planner, cases this small would never see a second thread. */
        int threads = variant->device == TW_DEVICE_CPU ? 1 + turn % 3 : 0;
        tw_force(context, operation, (tw_plan){variant, setting, {.threads = threads}});
        tw_status status =
            operation->test_cases->check(context, test_case, variant, result->checks);
        if (status == TW_OK) {
            result->checks++;
        } else if (status != TW_ERROR_UNSUPPORTED) {
            char name[120];
            tw_format_setting(variant, &setting, threads, name, sizeof name);
            snprintf(result->failure, sizeof result->failure, "%s, case %d: %s", name, case_index,
                     context->message);
            return;
        }
    } while (tw_next_setting(variant, &setting));
}

static tw_status run_cases(tw_context *context, const tw_operation *operation, uint64_t seed,
                           tw_progress *progress, tally *results) {
    const tw_test_cases *cases = operation->test_cases;
    for (int c = 0; c < cases->count; c++) {
        void *test_case = cases->create(c, seed);
        if (!test_case)
            return TW_OUT_OF_MEMORY(context);
        for (int v = 0; v < operation->variant_count; v++)
            if (tw_progress_report(progress, (double)c / cases->count) && !results[v].failure[0] &&
                !tw_variant_obstacle(context, &operation->variants[v]))
                check_variant(context, operation, &operation->variants[v], test_case, c,
                              &results[v]);
        cases->destroy(test_case);
        if (tw_progress_cancelled(progress))
            return TW_FAIL(context, TW_CANCELLED, "cancelled");
    }
    return TW_OK;
}

static tw_status test_operation(tw_context *context, const tw_operation *operation, uint64_t seed,
                                tw_progress *progress, tw_selftest_callback callback, void *user,
                                int *failures) {
    tally *results = calloc((size_t)operation->variant_count, sizeof *results);
    if (!results)
        return TW_OUT_OF_MEMORY(context);
    context->planner->forced = (tw_forcings){0}; /* for the operations that this one uses */
    tw_status status = run_cases(context, operation, seed, progress, results);
    for (int v = 0; status == TW_OK && v < operation->variant_count; v++) {
        const tw_variant *variant = &operation->variants[v];
        const char *detail = tw_variant_obstacle(context, variant);
        tw_verdict verdict = TW_SKIPPED;
        if (!detail) {
            detail = results[v].checks || results[v].failure[0] ? results[v].failure
                                                                : "it accepted no test case";
            verdict = detail[0] ? TW_FAILED : TW_PASSED;
        }
        *failures += verdict == TW_FAILED;
        if (callback)
            callback(user, tw_describe_variant(context, operation, variant), verdict,
                     results[v].checks, detail);
    }
    free(results);
    return status;
}

tw_status tw_selftest(tw_context *context, uint64_t seed, tw_selftest_callback callback,
                      void *user) {
    TW_TRY(tw_enter(context));
    tw_forcings forced = context->planner->forced;
    /* The calls under test would each start the context's own progress anew. */
    tw_progress progress = {.callback = context->progress.callback, .user = context->progress.user};
    context->progress.callback = NULL;
    tw_progress_start(&progress);

    tw_status status = TW_OK;
    int failures = 0;
    int count = 0;
    while (tw_operations[count])
        count++;
    for (int i = 0; i < count && !status; i++) {
        tw_progress_next_span(&progress, 1.0 / count);
        status =
            test_operation(context, tw_operations[i], seed, &progress, callback, user, &failures);
    }

    context->planner->forced = forced;
    context->progress.callback = progress.callback;
    TW_TRY(status);
    if (failures)
        return TW_FAIL(context, TW_ERROR_MISMATCH, "%d variants failed the self-test", failures);
    return tw_enter(context);
}
