/* The self-test's cases for sorting. */
#include <stdlib.h>

#include "core/random.h"
#include "primitive/trial.h"
#include "primitive/values.h"
#include "sort/variants.h"

typedef struct {
    tw_sample sample;
    tw_sort_job job; /* as the reference ran it */
} test_case;

static void destroy(void *untyped) {
    test_case *test = untyped;
    tw_free_sample(&test->sample);
    free(test->job.sorted);
    free((void *)test->job.values);
    free(test->job.sorted_values);
    free(test);
}

static void *draw_values(tw_sample *sample, int size) {
    void *values = tw_poisoned((size_t)(sample->count * size));
    for (int64_t i = 0; values && i < sample->count; i++)
        tw_set_value(values, size, i, (tw_value){tw_random(&sample->random)});
    return values;
}

static bool draw_job(tw_sample *sample, bool carries, tw_sort_job *job) {
    uint64_t *random = &sample->random;
    *job = (tw_sort_job){sample->values, .count = sample->count, .segments = sample->segments,
                         .type = sample->type};
    job->descending = tw_random_below(random, 2);
    if ((!carries || tw_random_below(random, 3)) &&
        !(job->sorted = tw_poisoned((size_t)(job->count * tw_type_size(job->type)))))
        return false;
    if (!carries)
        return true;
    bool indices = !tw_random_below(random, 3);
    job->value_size = indices || tw_random_below(random, 2) ? 8 : 4;
    return (indices || (job->values = draw_values(sample, job->value_size))) &&
           (job->sorted_values = tw_poisoned((size_t)(job->count * job->value_size)));
}

/* Each sample comes twice: as keys alone, and with values or for its indices. */
static void *create(int index, uint64_t seed) {
    test_case *test = calloc(1, sizeof *test);
    if (test &&
        !(tw_draw_sample(&test->sample, index / 2, seed + (uint64_t)index % 2, true) &&
          draw_job(&test->sample, index % 2, &test->job) && tw_sort_reference(&test->job))) {
        destroy(test);
        return NULL;
    }
    return test;
}

static tw_status call(tw_context *context, tw_memory memory, const tw_sort_job *job) {
    const tw_sort_options options = {sizeof options, job->descending, job->segments};
    if (job->values)
        return tw_sort_pairs(context, memory, job->type, job->count, job->keys, job->sorted,
                             (size_t)job->value_size, job->values, job->sorted_values, &options);
    if (job->sorted_values)
        return tw_sort_indices(context, memory, job->type, job->count, job->keys, job->sorted,
                               job->sorted_values, &options);
    return tw_sort(context, memory, job->type, job->count, job->keys, job->sorted, &options);
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const tw_sort_job *answer = &((const test_case *)untyped)->job;
    tw_sort_job job = *answer;
    tw_trial trial = tw_trial_begin(context, variant, round);
    tw_trial_pair(&trial, "keys", tw_type_size(job.type), job.count, answer->keys, answer->sorted,
                  &job.keys, &job.sorted);
    trial.in_place ^= round % 13 < 3; /* keys and values need not agree in this */
    tw_trial_pair(&trial, "values", job.value_size, job.count, answer->values,
                  answer->sorted_values, &job.values, &job.sorted_values);
    job.segments = tw_trial_segments(&trial, answer->segments);
    return tw_trial_end(&trial, trial.status ? trial.status : call(context, trial.memory, &job));
}

const tw_test_cases tw_sort_test_cases = {2 * TW_SAMPLES, create, check, destroy};
