/* The self-test's cases for compaction. */
#include <stdlib.h>

#include "compact/variants.h"
#include "core/random.h"
#include "primitive/trial.h"
#include "primitive/values.h"

typedef struct {
    tw_sample sample;
    tw_compact_job job; /* as the reference ran it */
    int64_t kept;
} test_case;

static void destroy(void *untyped) {
    test_case *test = untyped;
    tw_free_sample(&test->sample);
    free((void *)test->job.mask);
    free(test->job.values);
    free(test->job.indices);
    free(test);
}

/* Keeps none, few, half, most or all, with bytes of any value. */
static uint8_t *draw_mask(tw_sample *sample) {
    static const int percents[] = {0, 2, 50, 50, 98, 100};
    int percent = percents[tw_random_below(&sample->random, TW_COUNT(percents))];
    uint8_t *mask = tw_poisoned((size_t)sample->count);
    for (int64_t i = 0; mask && i < sample->count; i++) {
        bool kept = tw_random_below(&sample->random, 100) < percent;
        mask[i] = kept ? (uint8_t)(1 + tw_random_below(&sample->random, 255)) : 0;
    }
    return mask;
}

static tw_value draw_threshold(tw_sample *sample) {
    int choice = tw_random_below(&sample->random, 8);
    if (choice < 2)
        return tw_extreme(sample->type, choice);
    if (choice == 2 || sample->count == 0)
        return (tw_value){0};
    int index = tw_random_below(&sample->random, (int)sample->count);
    return tw_get_value(sample->values, tw_type_size(sample->type), index);
}

static bool draw_job(test_case *test, bool masked) {
    tw_sample *sample = &test->sample;
    tw_compact_job *job = &test->job;
    const size_t count = (size_t)sample->count;
    *job = (tw_compact_job){
        .input = sample->values, .kept = &test->kept, .count = sample->count, .type = sample->type};
    job->value = draw_threshold(sample);
    job->keep = masked ? TW_KEEP_MASK : (tw_keep)tw_random_below(&sample->random, TW_KEEP_MASK);
    job->partition = !tw_random_below(&sample->random, 3);
    int outputs = tw_random_below(&sample->random, 8);
    return (!masked || (job->mask = draw_mask(sample))) &&
           (outputs < 3 || (job->values = tw_poisoned(count * (size_t)tw_type_size(job->type)))) &&
           (outputs < 1 || outputs > 4 || (job->indices = tw_poisoned(count * sizeof(int64_t))));
}

static void *create(int index, uint64_t seed) {
    test_case *test = calloc(1, sizeof *test);
    if (!test)
        return NULL;
    if (!tw_draw_sample(&test->sample, index / 2, seed + (uint64_t)index % 2, false) ||
        !draw_job(test, index % 2)) {
        destroy(test);
        return NULL;
    }
    tw_compact_reference(&test->job);
    return test;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const tw_compact_job *job = &((const test_case *)untyped)->job;
    const int size = tw_type_size(job->type);
    tw_trial trial = tw_trial_begin(context, variant, round);
    const void *input = tw_trial_input(&trial, "input", size, job->count, job->input);
    tw_compact_options options = {sizeof options, job->keep, job->partition, job->value, NULL};
    options.mask = tw_trial_input(&trial, "mask", 1, job->count, job->mask);
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    results.kept = tw_trial_array(&trial, "count", sizeof(int64_t), 1, NULL, job->kept);
    results.values = tw_trial_array(&trial, "values", size, job->count, NULL, job->values);
    results.indices =
        tw_trial_array(&trial, "indices", sizeof(int64_t), job->count, NULL, job->indices);
    tw_status status = trial.status;
    if (status == TW_OK)
        status =
            tw_compact(context, trial.memory, job->type, job->count, input, &options, &results);
    return tw_trial_end(&trial, status);
}

const tw_test_cases tw_compact_test_cases = {2 * TW_SAMPLES, create, check, destroy};
