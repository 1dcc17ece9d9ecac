/* Most points lie well inside their patch. So the threads share a map of small squares in RA and
 * Dec, filled in as points arrive, and a point in a square that provably lies in one patch needs
 * neither sines nor a search. The map saves time and changes no label. */
#include "pairs/patches/labels.h"

#include <stdlib.h>

#include "core/parallel.h"
#include "pairs/patches/centres.h"

enum {
    GRAIN = 4096,
    POINTS_PER_SQUARE = 16,
    LEAST_SQUARES_PER_PATCH = 50, /* with fewer, most lie on a border */
    MOST_SQUARES = 1 << 16,
    SLOTS = 1 << 18,
    ROW_STRIDE = 162013, /* the golden section of the slots, which keeps rows apart */
    MIXED = 0xFFFF       /* the label of a square that may hold a border */
};

static const double radians_per_degree = 0.017453292519943295;

typedef struct {
    const tw_catalogue *catalogue;
    const tw_centres *tree;
    double side;             /* of a square, in degrees; 0 if there is no map */
    _Atomic uint64_t *slots; /* 0, or a square's column and row above its 16-bit label */
    int32_t *labels;
    atomic_bool *stray;
} labelling;

/* No point of a square is farther from its middle than 0.7072 sides. */
static uint64_t label_of_square(const labelling *job, int column, int row) {
    const tw_vector middle =
        tw_direction((column - 0.5) * job->side - 360, (row + 0.5) * job->side - 90);
    const tw_nearest first = tw_nearest_centre(job->tree, middle);
    const tw_nearest second = tw_nearest_other(job->tree, middle, first.number);
    const double reach = 0.71 * job->side * radians_per_degree;
    return sqrt(second.chord2) - sqrt(first.chord2) > 2 * reach ? (uint64_t)first.number : MIXED;
}

static int32_t look_up(const labelling *job, double ra, double dec) {
    const int column = 1 + (int)((ra + 360) / job->side);
    const int row = (int)((dec + 90) / job->side);
    const uint64_t square = (uint64_t)column << 24 | (uint64_t)row;
    _Atomic uint64_t *slot = &job->slots[(column + (uint64_t)row * ROW_STRIDE) % SLOTS];
    uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
    if (!entry) {
        entry = square << 16 | label_of_square(job, column, row);
        atomic_store_explicit(slot, entry, memory_order_relaxed);
    }
    return entry >> 16 == square ? (int32_t)(entry & MIXED) : MIXED;
}

static void label(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const labelling *job = shared;
    const double *ra = job->catalogue->ra;
    const double *dec = job->catalogue->dec;
    /* In a loop of their own, the look-ups wait for memory together. */
    for (int64_t i = first; i < end; i++) {
        if (!tw_is_on_sky(ra[i], dec[i])) {
            *job->stray = true;
            return;
        }
        job->labels[i] = job->side && fabs(ra[i]) <= 360 ? look_up(job, ra[i], dec[i]) : MIXED;
    }
    for (int64_t i = first; i < end; i++)
        if (job->labels[i] == MIXED)
            job->labels[i] = tw_nearest_centre(job->tree, tw_direction(ra[i], dec[i])).number;
}

/* The least side keeps columns and rows within 24 bits, and rounding errors far below a side. */
static double side_of_squares(const tw_centres *tree, const tw_vector *centres, int count,
                              int64_t points) {
    const int64_t per_patch = TW_MIN(points / POINTS_PER_SQUARE, MOST_SQUARES) / count;
    if (per_patch < LEAST_SQUARES_PER_PATCH)
        return 0;
    double spacing = 0;
    for (int c = 0; c < count; c++)
        spacing += sqrt(tw_nearest_other(tree, centres[c], c).chord2) / count;
    const double side = spacing / radians_per_degree / sqrt((double)per_patch);
    return TW_CLAMP(side, 1e-4, 10);
}

tw_status tw_label_points(tw_context *context, const tw_catalogue *catalogue,
                          const tw_vector *centres, int count, int32_t *labels) {
    tw_centres *tree = tw_arrange_centres(centres, count);
    if (!tree)
        return TW_OUT_OF_MEMORY(context);
    const double side = side_of_squares(tree, centres, count, catalogue->count);
    _Atomic uint64_t *slots = calloc(side ? SLOTS : 1, sizeof *slots);
    atomic_bool stray = false;
    const labelling job = {catalogue, tree, side, slots, labels, &stray};
    const int threads = (int)TW_MIN(context->threads, 1 + catalogue->count / GRAIN);
    const tw_loop loop = {catalogue->count, GRAIN, threads, 0, label, &job};
    tw_progress_next_span(&context->progress, 1);
    const tw_status status = slots ? tw_parallel_for(context, &loop) : TW_OUT_OF_MEMORY(context);
    free((void *)slots);
    free(tree);
    TW_TRY(tw_unless_cancelled(context, TW_OK));
    return stray ? TW_ERROR_ARGUMENT : status;
}
