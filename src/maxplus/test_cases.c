/* The self-test's cases for the (max, +) product. */
#include <stdlib.h>

#include "core/random.h"
#include "maxplus/variants.h"
#include "primitive/trial.h"
#include "primitive/values.h"

/* Rows, columns and depth: around the edges of vectors, tiles and slabs. The last few have more
 * slabs than a GPU has blocks, or more tiles. */
static const int shapes[][3] = {
    {1, 1, 1},     {3, 5, 0},      {2, 2, 2},     {7, 3, 5},      {5, 4, 4},      {33, 12, 12},
    {1, 300, 300}, {3, 257, 70},   {16, 64, 32},  {17, 65, 33},   {15, 63, 31},   {128, 64, 16},
    {129, 68, 20}, {65, 36, 36},   {127, 1, 130}, {70, 100, 100}, {140, 132, 7},  {9, 33, 515},
    {40, 280, 8},  {130, 68, 900}, {5, 70, 4501}, {600, 8, 1204}, {17000, 4, 36}, {2, 68000, 18}};
static const tw_type types[] = {TW_INT32, TW_FLOAT32, TW_FLOAT64};

static void destroy(void *untyped) {
    tw_maxplus_job *job = untyped;
    free((void *)job->a);
    free((void *)job->b);
    free(job->c);
    free(job);
}

/* Tame values are negative, so that a stray zero would win. Wild integers wrap, and wild floats
 * have sums of both signs, both zeros and NaN. Plus infinity is too rare to hide the rest. */
static tw_value draw_value(tw_type type, bool wild, int depth, uint64_t *random) {
    static const double special[] = {-0.0, -0.0, 0.0, -INFINITY, -INFINITY, NAN, 0x1p-149, -1e38};
    if (type == TW_INT32)
        return (tw_value){.int32 = wild ? (int32_t)tw_random(random)
                                        : -1 - tw_random_below(random, 1 << 30)};
    if (wild && tw_random_below(random, 4 * depth) < 2)
        return tw_from_double(type,
                              tw_random_below(random, 8) ? tw_random_fraction(random) : INFINITY);
    if (wild && tw_random_below(random, 8) == 0)
        return tw_from_double(type, special[tw_random_below(random, TW_COUNT(special))]);
    return tw_from_double(type, -10 * tw_random_fraction(random));
}

static void *draw_matrix(tw_type type, int64_t count, bool wild, int depth, uint64_t *random) {
    void *matrix = tw_poisoned((size_t)(count * tw_type_size(type)));
    for (int64_t i = 0; matrix && i < count; i++)
        tw_set_value(matrix, tw_type_size(type), i, draw_value(type, wild, depth, random));
    return matrix;
}

/* A case is a job, whose c has the reference's answer. */
static void *create(int index, uint64_t seed) {
    tw_maxplus_job *job = malloc(sizeof *job);
    if (!job)
        return NULL;
    const int *shape = shapes[index / TW_COUNT(types)];
    const tw_type type = types[index % TW_COUNT(types)];
    const bool wild = (seed + (uint64_t)index) % 2;
    uint64_t random = seed ^ (uint64_t)index << 32;
    *job = (tw_maxplus_job){.rows = shape[0], .columns = shape[1], .depth = shape[2], .type = type};
    job->a = draw_matrix(type, job->rows * job->depth, wild, shape[2], &random);
    job->b = draw_matrix(type, job->depth * job->columns, wild, shape[2], &random);
    job->c = tw_poisoned((size_t)(job->rows * job->columns * tw_type_size(type)));
    if (!job->a || !job->b || !job->c) {
        destroy(job);
        return NULL;
    }
    tw_maxplus_reference(job);
    return job;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const tw_maxplus_job *job = untyped;
    const int size = tw_type_size(job->type);
    tw_trial trial = tw_trial_begin(context, variant, round);
    const void *a = tw_trial_input(&trial, "a", size, job->rows * job->depth, job->a);
    const void *b = tw_trial_input(&trial, "b", size, job->depth * job->columns, job->b);
    void *c = tw_trial_array(&trial, "c", size, job->rows * job->columns, NULL, job->c);
    tw_status status = trial.status;
    if (status == TW_OK)
        status = tw_max_plus(context, trial.memory, job->type, job->rows, job->columns, job->depth,
                             a, b, c);
    return tw_trial_end(&trial, status);
}

const tw_test_cases tw_maxplus_test_cases = {TW_COUNT(shapes) * TW_COUNT(types), create, check,
                                             destroy};
