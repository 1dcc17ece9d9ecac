/* What the tests of pair counts share: catalogues, and a whole count. */
#ifndef TESTS_FIELDS_H
#define TESTS_FIELDS_H

#include <math.h>

#include "support.h"

enum { MOST_COUNTS = 4000, MOST_PATCHES = 7 };

typedef struct {
    int64_t count;
    double *ra, *dec, *weights;
    int32_t *patches;
} points;

typedef struct {
    int64_t pairs[MOST_COUNTS];
    double weighted[MOST_COUNTS], norms[MOST_PATCHES + 1];
} answer;

static inline points new_points(int64_t count) {
    const size_t bytes = (size_t)count * sizeof(double);
    return (points){count, allocate(bytes), allocate(bytes), allocate(bytes), allocate(bytes)};
}

static inline void free_points(points *set) {
    free(set->ra), free(set->dec), free(set->weights), free(set->patches);
}

static inline tw_catalogue catalogue_of(const points *set, bool weighted) {
    return (tw_catalogue){sizeof(tw_catalogue),           set->count,  set->ra, set->dec,
                          weighted ? set->weights : NULL, set->patches};
}

/* A field across RA 0, a third of it in clumps. Weights are small whole numbers of either sign. */
static inline points clumpy_field(int64_t count, double side, uint64_t seed) {
    points set = new_points(count);
    for (int64_t i = 0; i < count; i++) {
        const double spread = i % 3 ? side : side * pow(0.03, (double)(1 + i % 4));
        set.ra[i] =
            spread * (tw_random_fraction(&seed) - 0.5) + (i % 3 ? 0 : side / 10 * (double)(i % 4));
        set.dec[i] = 20 + spread * (tw_random_fraction(&seed) - 0.5);
        set.weights[i] = tw_random_below(&seed, 9) - 3;
        set.patches[i] = (int32_t)((set.ra[i] / side + 0.5) * (MOST_PATCHES - 1));
    }
    return set;
}

static inline answer count(const tw_catalogue *first, const tw_catalogue *second,
                           tw_pair_options options) {
    answer found = {0};
    assert_true((options.patches + 1) * options.bins <= MOST_COUNTS);
    const tw_pair_counts counts = {sizeof counts, found.pairs, found.weighted, found.norms};
    assert_ok(tw_count_pairs(context, TW_MEMORY_HOST, first, second, &options, &counts));
    return found;
}

#define OPTIONS(edges, patches)                                                                    \
    ((tw_pair_options){sizeof(tw_pair_options), edges, sizeof(edges) / sizeof *(edges)-1, patches})

#endif
