/* Jackknife patches. A centre is one of the catalogue's own points, so no patch is empty, and no
 * inverse sine, which differs between maths libraries, is needed to return it. */
#include <stdlib.h>

#include "core/random.h"
#include "pairs/checks.h"
#include "pairs/patches/kmeans.h"
#include "pairs/patches/labels.h"
#include "tune/planner.h"

enum { SAMPLE_PER_PATCH = 256, LEAST_SAMPLE = 1 << 13, MOST_SAMPLE = 1 << 18 };

/* Points at distinct positions. */
typedef struct {
    int count, capacity;
    tw_vector *points;
    int64_t *rows; /* in the catalogue */
    int *slots;    /* a hash table of twice the capacity: 1 + an index, or 0 */
} sample;

static tw_status check_positions(tw_context *context, const char *name, int64_t count,
                                 const double *ra, const double *dec) {
    for (int64_t i = 0; i < count; i++)
        if (!tw_is_on_sky(ra[i], dec[i]))
            return tw_refuse_position(context, name, i, ra[i], dec[i]);
    return TW_OK;
}

static tw_status begin(tw_context *context, const tw_catalogue *given, tw_catalogue *catalogue,
                       int patches, const double *centre_ra, const double *centre_dec) {
    TW_TRY(tw_begin_computation(context, TW_MEMORY_HOST));
    TW_TRY(tw_read_catalogue(context, "the catalogue", given, catalogue));
    TW_TRY(tw_check_count(context, "patches", patches, 1, TW_MAX_PATCHES));
    if (!centre_ra || !centre_dec)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the ra or the dec of the centres is NULL");
    return TW_OK;
}

/* Positions whose squared chord is 0 have the same hash: the grid is too coarse to underflow. */
static uint64_t hash_of(tw_vector point) {
    uint64_t hash = (uint64_t)(int64_t)(point.x * 0x1p60);
    hash = tw_random(&hash) ^ (uint64_t)(int64_t)(point.y * 0x1p60);
    hash = tw_random(&hash) ^ (uint64_t)(int64_t)(point.z * 0x1p60);
    return tw_random(&hash);
}

static void add_if_new(sample *drawn, tw_vector point, int64_t row) {
    const uint64_t hash = hash_of(point);
    const uint64_t slots = 2 * (uint64_t)drawn->capacity;
    uint64_t slot = hash % slots;
    for (; drawn->slots[slot]; slot = (slot + 1) % slots)
        if (hash_of(drawn->points[drawn->slots[slot] - 1]) == hash)
            return;
    drawn->points[drawn->count] = point;
    drawn->rows[drawn->count] = row;
    drawn->slots[slot] = ++drawn->count;
}

static bool coprime(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* Strides of the golden section spread every beginning of the sample evenly over the rows, and
 * reach each row once if duplicates make that necessary. */
static void draw(sample *drawn, const tw_catalogue *catalogue, uint64_t *seed) {
    const int64_t count = catalogue->count;
    int64_t stride = (int64_t)(0.6180339887498949 * (double)count);
    while (!coprime(stride, count))
        stride++;
    int64_t row = tw_random_below(seed, (int)count);
    for (int64_t i = 0; i < count && drawn->count < drawn->capacity; i++) {
        add_if_new(drawn, tw_direction(catalogue->ra[row], catalogue->dec[row]), row);
        row = (row + stride) % count;
    }
}

typedef struct {
    uint64_t code;
    int64_t row;
} numbering;

/* Morton's: the bits of the coordinates, interleaved. */
static uint64_t code_of(tw_vector point) {
    const double coordinates[] = {point.x, point.y, point.z};
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t step = (uint64_t)((coordinates[axis] + 1) * 1e6);
        for (int bit = 0; bit < 21; bit++)
            code |= (step >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

static int by_code(const void *left, const void *right) {
    const numbering *a = left;
    const numbering *b = right;
    return a->code != b->code ? (a->code > b->code) - (a->code < b->code)
                              : (a->row > b->row) - (a->row < b->row);
}

/* Neighbours get close numbers, so that a count can pass over a distant run of patches at once. */
static tw_status write_centres(tw_context *context, const tw_catalogue *catalogue,
                               const sample *drawn, const int *middles, int patches, double *ra,
                               double *dec) {
    numbering *order = calloc(patches, sizeof *order);
    if (!order)
        return TW_OUT_OF_MEMORY(context);
    for (int p = 0; p < patches; p++)
        order[p] = (numbering){code_of(drawn->points[middles[p]]), drawn->rows[middles[p]]};
    qsort(order, patches, sizeof *order, by_code);
    for (int p = 0; p < patches; p++) {
        ra[p] = catalogue->ra[order[p].row];
        dec[p] = catalogue->dec[order[p].row];
    }
    free(order);
    return TW_OK;
}

static tw_status find_middles(tw_context *context, const tw_catalogue *catalogue, int patches,
                              uint64_t seed, sample *drawn, int *middles) {
    if (!drawn->points || !drawn->rows || !drawn->slots || !middles)
        return TW_OUT_OF_MEMORY(context);
    draw(drawn, catalogue, &seed);
    if (drawn->count < patches)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "%d patches need as many distinct positions, but the catalogue has %d",
                       patches, drawn->count);
    return tw_kmeans(context, drawn->points, drawn->count, patches, seed, middles);
}

tw_status tw_find_patches(tw_context *context, const tw_catalogue *catalogue, int patches,
                          uint64_t seed, double *centre_ra, double *centre_dec) {
    tw_catalogue known;
    TW_TRY(begin(context, catalogue, &known, patches, centre_ra, centre_dec));
    TW_TRY(check_positions(context, "the catalogue", known.count, known.ra, known.dec));
    const int capacity = TW_CLAMP(SAMPLE_PER_PATCH * patches, LEAST_SAMPLE, MOST_SAMPLE);
    sample drawn = {0, capacity, calloc(capacity, sizeof *drawn.points),
                    calloc(capacity, sizeof *drawn.rows), calloc(capacity, 2 * sizeof(int))};
    int *middles = calloc(patches, sizeof *middles);
    tw_status status = find_middles(context, &known, patches, seed, &drawn, middles);
    if (status == TW_OK)
        status = write_centres(context, &known, &drawn, middles, patches, centre_ra, centre_dec);
    free(middles);
    free(drawn.points);
    free(drawn.rows);
    free(drawn.slots);
    return status;
}

tw_status tw_assign_patches(tw_context *context, const tw_catalogue *catalogue, int patches,
                            const double *centre_ra, const double *centre_dec, int32_t *labels) {
    tw_catalogue known;
    TW_TRY(begin(context, catalogue, &known, patches, centre_ra, centre_dec));
    TW_TRY(check_positions(context, "the centres", patches, centre_ra, centre_dec));
    if (known.count && !labels)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the labels are NULL");
    tw_vector *centres = calloc(patches, sizeof *centres);
    if (!centres)
        return TW_OUT_OF_MEMORY(context);
    for (int p = 0; p < patches; p++)
        centres[p] = tw_direction(centre_ra[p], centre_dec[p]);
    const tw_status status = tw_label_points(context, &known, centres, patches, labels);
    free(centres);
    return status == TW_ERROR_ARGUMENT
               ? check_positions(context, "the catalogue", known.count, known.ra, known.dec)
               : status;
}
