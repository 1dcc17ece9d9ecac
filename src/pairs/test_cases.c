/* The self-test's cases for pair counts. */
#include <stdlib.h>

#include "core/random.h"
#include "pairs/variants.h"
#include "primitive/trial.h"

enum { MOST_POINTS = 1300, MOST_EDGES = 1500, MOST_PATCHES = 40 };
enum { MOST_COUNTS = MOST_EDGES * (MOST_PATCHES + 1) };

typedef struct {
    tw_catalogue catalogue;
    double ra[MOST_POINTS], dec[MOST_POINTS], weights[MOST_POINTS];
    int32_t patches[MOST_POINTS];
} points;

typedef struct {
    int64_t pairs[MOST_COUNTS];
    double weighted[MOST_COUNTS], norms[MOST_PATCHES + 1];
} answer;

typedef struct {
    points sides[2];
    bool same;
    double edges[MOST_EDGES];
    tw_pair_options options;
    answer expected;
} test_case;

typedef enum { SKY, FIELD, POLE, CLUMPS, LATTICE, ON_EDGES, SHAPES } shape;

/* Linear, logarithmic or ragged edges up to `size`. Some ragged ones are an ulp apart. */
static void draw_edges(test_case *test, int kind, double size, uint64_t *random) {
    static const int bin_counts[] = {1, 2, 20, 33, 300, MOST_EDGES - 1};
    const int bins = bin_counts[tw_random_below(random, TW_COUNT(bin_counts))];
    double *edges = test->edges;
    for (int i = 0; i <= bins; i++) {
        edges[i] = kind == 0   ? size * i / bins
                   : kind == 1 ? size * pow(1e-4, 1 - (double)i / bins)
                               : size * (i + tw_random_fraction(random)) / (bins + 1);
        if (kind == 2 && i && !tw_random_below(random, 1 + bins / 4))
            edges[i] = nextafter(edges[i - 1], 180);
    }
    test->options = (tw_pair_options){sizeof test->options, edges, bins, 0};
}

static void draw_position(const test_case *test, shape kind, double size, uint64_t *random,
                          double *ra, double *dec) {
    const double u = tw_random_fraction(random);
    const double v = tw_random_fraction(random);
    const int pick = tw_random_below(random, 4);
    const double edge = test->edges[tw_random_below(random, test->options.bins + 1)];
    const double side = fmin(size, 60);
    switch (kind) {
    case SKY:
        *ra = 720 * u - 360, *dec = asin(2 * v - 1) * 57.29;
        break;
    case FIELD: /* across RA 0 */
        *ra = fmod(360 + side * (u - 0.5), 360), *dec = 30 - side * v;
        break;
    case POLE:
        *ra = 360 * u, *dec = pick ? side * v - 90 : -90;
        break;
    case CLUMPS: /* each within the last, down to one position */
        *ra = 40 + (pick ? side * u * pow(0.01, pick - 1) : 0);
        *dec = (pick ? side * v * pow(0.01, pick - 1) : 0) - 10;
        break;
    case LATTICE: /* many pairs are as far apart as linear edges, and some antipodal */
        *ra = floor(u * 40) * test->edges[1] + 180 * (pick == 0), *dec = floor(v * 2) * side / 20;
        break;
    default: /* pairs are off an edge by anything from no rounding error to float32's */
        *ra = 77 + (pick ? edge * (1 + (u - 0.5) * pow(2, -20 - 36 * v)) : 0), *dec = 0;
    }
}

static void draw_points(test_case *test, points *side, shape kind, double size, uint64_t *random) {
    static const int counts[] = {1, 2, 31, 32, 33, 64, 65, 200, 500, 1024, 1025, MOST_POINTS};
    const int count = counts[tw_random_below(random, TW_COUNT(counts))];
    const int weights = tw_random_below(random, 3);
    const int patches = TW_MAX(test->options.patches, 1);
    for (int i = 0; i < count; i++) {
        draw_position(test, kind, size, random, &side->ra[i], &side->dec[i]);
        side->weights[i] =
            weights == 1 ? 0.999 : (tw_random_below(random, 5) - 2) * tw_random_fraction(random);
        side->patches[i] = (int32_t)(pow(tw_random_fraction(random), 3) * patches);
    }
    side->catalogue =
        (tw_catalogue){sizeof(tw_catalogue),           count,        side->ra, side->dec,
                       weights ? side->weights : NULL, side->patches};
}

static tw_status count(tw_context *context, tw_memory memory, const test_case *test,
                       const tw_catalogue catalogues[2], answer *found) {
    const tw_pair_counts counts = {sizeof counts, found->pairs, found->weighted, found->norms};
    return tw_count_pairs(context, memory, &catalogues[0], test->same ? NULL : &catalogues[1],
                          &test->options, &counts);
}

static tw_status ask_reference(test_case *test) {
    tw_context *context = tw_create();
    if (!context)
        return TW_ERROR_MEMORY;
    const tw_catalogue catalogues[] = {test->sides[0].catalogue, test->sides[1].catalogue};
    tw_force_variant(context, "pairs", "reference");
    const tw_status status = count(context, TW_MEMORY_HOST, test, catalogues, &test->expected);
    tw_destroy(context);
    return status;
}

static void *create(int index, uint64_t seed) {
    static const double sizes[] = {180, 10, 1e-3, 1e-9};
    static const int patch_counts[] = {0, 0, 0, 1, 3, MOST_PATCHES};
    test_case *test = calloc(1, sizeof *test);
    if (!test)
        return NULL;
    uint64_t random = seed + 1000003 * (uint64_t)index;
    const shape kind = index % SHAPES;
    const double size = sizes[index / SHAPES / 3 % TW_COUNT(sizes)];
    draw_edges(test, index / SHAPES % 3, size, &random);
    test->options.patches = patch_counts[tw_random_below(&random, TW_COUNT(patch_counts))];
    test->same = tw_random_below(&random, 2);
    for (int side = 0; side < 2; side++)
        draw_points(test, &test->sides[side], kind, size, &random);
    if (ask_reference(test) == TW_OK)
        return test;
    free(test);
    return NULL;
}

/* Points a catalogue at guarded copies of its arrays. */
static void place(tw_trial *trial, tw_catalogue *catalogue) {
    const double **columns[] = {&catalogue->ra, &catalogue->dec, &catalogue->weights};
    for (int i = 0; i < TW_COUNT(columns); i++)
        *columns[i] =
            tw_trial_input(trial, "a column", sizeof(double), catalogue->count, *columns[i]);
    catalogue->patches =
        tw_trial_input(trial, "the patches", sizeof(int32_t), catalogue->count, catalogue->patches);
}

static tw_status compare(tw_context *context, const test_case *test, const answer *found) {
    const answer *expected = &test->expected;
    const int bins = test->options.bins;
    for (int i = 0; i < (test->options.patches + 1) * bins; i++)
        if (found->pairs[i] != expected->pairs[i] || found->weighted[i] != expected->weighted[i] ||
            found->norms[i / bins] != expected->norms[i / bins])
            return TW_FAIL(context, TW_ERROR_MISMATCH, "row %d, bin %d is wrong", i / bins,
                           i % bins);
    return TW_OK;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const test_case *test = untyped;
    answer *found = tw_poisoned(sizeof *found);
    tw_catalogue catalogues[] = {test->sides[0].catalogue, test->sides[1].catalogue};
    tw_trial trial = tw_trial_begin(context, variant, round);
    for (int side = 0; side < 2; side++)
        place(&trial, &catalogues[side]);
    tw_status status = found ? trial.status : TW_OUT_OF_MEMORY(context);
    if (status == TW_OK)
        status = count(context, trial.memory, test, catalogues, found);
    if (status == TW_OK)
        status = compare(context, test, found);
    free(found);
    return tw_trial_end(&trial, status);
}

const tw_test_cases tw_pairs_test_cases = {SHAPES * 3 * 4, create, check, free};
