/* The shapes of work on which the planner is judged, and on which its models are fitted. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <string.h>

#include "api/catalogue.h"
#include "tune/exercise.h"

/* NULL if there is none. */
static inline const tw_operation *operation_named(const char *name) {
    const tw_operation *const *operation = tw_operations;
    while (*operation && strcmp((*operation)->name, name) != 0)
        operation++;
    return *operation;
}

/* Shape `index` of `count` lies in its own stretch of the scale. Seeds stay below 2^15. */
static inline tw_exercise shape_of(tw_context *context, const tw_operation *operation,
                                   tw_device device, int seed, int index, int count) {
    const uint64_t own_seed = (uint64_t)seed << 16 | (uint64_t)index;
    uint64_t random = ~own_seed;
    const double scale = (index + tw_random_fraction(&random)) / count;
    return tw_exercise_of(context, operation, device, scale, own_seed);
}

#endif
