/* The self-test's cases for scans. */
#include <stdlib.h>

#include "core/random.h"
#include "primitive/trial.h"
#include "scan/variants.h"

typedef struct {
    tw_sample sample;
    tw_scan_options options;
    void *expected;
} test_case;

static void destroy(void *untyped) {
    test_case *test = untyped;
    tw_free_sample(&test->sample);
    free(test->expected);
    free(test);
}

/* Each sample comes twice: for a sum, and for a minimum or a maximum. */
static void *create(int index, uint64_t seed) {
    test_case *test = calloc(1, sizeof *test);
    if (!test)
        return NULL;
    tw_sample *sample = &test->sample;
    if (!tw_draw_sample(sample, index / 2, seed + (uint64_t)index % 2, true) ||
        !(test->expected = tw_poisoned((size_t)(sample->count * tw_type_size(sample->type))))) {
        destroy(test);
        return NULL;
    }
    test->options = (tw_scan_options)TW_SCAN_OPTIONS_INIT;
    if (index % 2)
        test->options.op = tw_random_below(&sample->random, 2) ? TW_SCAN_MIN : TW_SCAN_MAX;
    test->options.exclusive = tw_random_below(&sample->random, 2);
    tw_scan_reference(&(tw_scan_job){sample->values, test->expected, sample->count,
                                     sample->segments, sample->type, test->options.op,
                                     .exclusive = test->options.exclusive});
    return test;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const test_case *test = untyped;
    const tw_sample *sample = &test->sample;
    tw_trial trial = tw_trial_begin(context, variant, round);
    const void *input;
    void *output;
    tw_trial_pair(&trial, "output", tw_type_size(sample->type), sample->count, sample->values,
                  test->expected, &input, &output);
    tw_scan_options options = test->options;
    options.segments = tw_trial_segments(&trial, sample->segments);
    tw_status status = trial.status;
    if (status == TW_OK)
        status =
            tw_scan(context, trial.memory, sample->type, sample->count, input, output, &options);
    return tw_trial_end(&trial, status);
}

const tw_test_cases tw_scan_test_cases = {2 * TW_SAMPLES, create, check, destroy};
