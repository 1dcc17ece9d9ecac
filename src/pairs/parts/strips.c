#include "pairs/parts/strips.h"

#include "pairs/tree/build.h"

/* The number of strips decides which pairs a part has, so it is fixed. */
enum { STRIPS = 1 << 13, LEAST_CHUNK = 1 << 17, MOST_CHUNKS = 256, GRAIN = 1 << 14 };

/* In degrees. It is far more than rounding can move a pair, even at 180 degrees. */
static const double margin = 1e-4;

/* What the passes over a catalogue share. Their items are its chunks. */
typedef struct {
    tw_strips *strips;
    const tw_side *side;
    int patches, chunks;
    tw_census *census;
    double *south, *north;      /* of each chunk */
    uint32_t (*places)[STRIPS]; /* each chunk's points in each strip, and then where they go */
    tw_run summed;
} ordering;

static tw_run chunk_of(tw_run all, int64_t chunk, int chunks) {
    return (tw_run){all.first + tw_run_length(all) * chunk / chunks,
                    all.first + tw_run_length(all) * (chunk + 1) / chunks};
}

static tw_run points_of(const ordering *work, int64_t chunk) {
    return chunk_of((tw_run){0, work->side->catalogue.count}, chunk, work->chunks);
}

static int strip_of(const tw_strips *strips, double dec) {
    const double place = (dec - strips->south) * strips->per_degree;
    return (int)TW_CLAMP(place, 0, STRIPS - 1);
}

static void check_points(const void *shared, void *scratch, int64_t chunk, int64_t end) {
    (void)scratch, (void)end;
    const ordering *work = shared;
    const tw_catalogue catalogue = work->side->catalogue;
    const tw_run run = points_of(work, chunk);
    double south = 90;
    double north = -90;
    for (int64_t i = run.first;
         i < run.end && tw_admit_point(&catalogue, work->patches, i, work->census); i++) {
        south = TW_MIN(south, catalogue.dec[i]);
        north = TW_MAX(north, catalogue.dec[i]);
    }
    work->south[chunk] = south;
    work->north[chunk] = north;
}

static void count_points(const void *shared, void *scratch, int64_t chunk, int64_t end) {
    (void)scratch, (void)end;
    const ordering *work = shared;
    const tw_strips strips = *work->strips;
    const tw_run run = points_of(work, chunk);
    for (int64_t i = run.first; i < run.end; i++)
        work->places[chunk][strip_of(&strips, strips.catalogue->dec[i])]++;
}

static void deal_points(const void *shared, void *scratch, int64_t chunk, int64_t end) {
    (void)scratch, (void)end;
    const ordering *work = shared;
    const tw_strips strips = *work->strips;
    const tw_run run = points_of(work, chunk);
    for (int64_t i = run.first; i < run.end; i++)
        strips.order[work->places[chunk][strip_of(&strips, strips.catalogue->dec[i])]++] =
            (uint32_t)i;
}

static void sum_weights(const void *shared, void *scratch, int64_t chunk, int64_t end) {
    (void)end;
    const ordering *work = shared;
    const tw_catalogue *catalogue = &work->side->catalogue;
    const tw_run run = chunk_of(work->summed, chunk, work->chunks);
    tw_tally *sums = scratch;
    for (int64_t i = run.first; i < run.end; i++) {
        const int64_t weight = tw_fixed_weight(catalogue->weights, i, work->side->shift);
        tw_tally *sum = &sums[catalogue->patches ? catalogue->patches[i] : 0];
        *sum = tw_plus(*sum, (tw_tally){weight, (tw_wide)weight * weight});
    }
    for (int patch = 0; patch < TW_MAX(work->patches, 1); patch++) {
        tw_add_tally(&work->side->sums[patch], sums[patch]);
        sums[patch] = (tw_tally){0};
    }
}

/* With a grain of 1, a body gets one chunk at a time. */
static tw_status pass_over(tw_context *context, const ordering *work, tw_loop_body *body) {
    const size_t sums = body == sum_weights ? (size_t)TW_MAX(work->patches, 1) : 0;
    const tw_loop loop = {
        work->chunks, 1,   TW_MIN(context->threads, work->chunks), sums * sizeof(tw_tally),
        body,         work};
    return tw_unless_cancelled(context, tw_parallel_for(context, &loop));
}

static void span_strips(const ordering *work) {
    double south = 90;
    double north = -90;
    for (int chunk = 0; chunk < work->chunks; chunk++) {
        south = TW_MIN(south, work->south[chunk]);
        north = TW_MAX(north, work->north[chunk]);
    }
    work->strips->south = south;
    work->strips->per_degree = STRIPS / TW_MAX(north - south, margin);
}

static void lay_strips(const ordering *work) {
    uint32_t place = 0;
    for (int strip = 0; strip < STRIPS; strip++) {
        work->strips->starts[strip] = place;
        for (int chunk = 0; chunk < work->chunks; chunk++) {
            const uint32_t points = work->places[chunk][strip];
            work->places[chunk][strip] = place;
            place += points;
        }
    }
    work->strips->starts[STRIPS] = place;
}

tw_status tw_make_strips(tw_workshop *host, int patches, tw_extent extent, tw_side *side,
                         tw_strips *strips) {
    tw_context *context = host->context;
    const int64_t count = side->catalogue.count;
    const tw_run summed = {(int64_t)((tw_wide)count * extent.from / TW_WHOLE),
                           (int64_t)((tw_wide)count * extent.to / TW_WHOLE)};
    const int chunks = (int)TW_CLAMP(count / LEAST_CHUNK, 1, MOST_CHUNKS);
    double south[MOST_CHUNKS];
    double north[MOST_CHUNKS];
    tw_census census = {0};
    ordering work = {strips, side, patches, chunks, &census, south, north, NULL, summed};
    *strips = (tw_strips){.catalogue = &side->catalogue};

    TW_TRY(pass_over(context, &work, check_points));
    tw_build build = {.catalogue = side->catalogue, .patches = patches};
    TW_TRY(tw_judge_census(host, side->name, census, &build));
    side->shift = build.shift;
    memset(side->sums, 0, (size_t)TW_MAX(patches, 1) * sizeof *side->sums);
    TW_TRY(pass_over(context, &work, sum_weights));

    TW_TRY(tw_take(host, (STRIPS + 1) * sizeof *strips->starts, &strips->starts));
    TW_TRY(tw_take(host, (size_t)(count + 1) * sizeof *strips->order, &strips->order));
    TW_TRY(tw_take_zeros(host, (size_t)chunks * sizeof *work.places, &work.places));
    span_strips(&work);
    TW_TRY(pass_over(context, &work, count_points));
    lay_strips(&work);
    return pass_over(context, &work, deal_points);
}

/* The southern side of the strip that has a place. */
static double south_of(const tw_strips *strips, int64_t place) {
    const int strip = strip_of(strips, strips->catalogue->dec[strips->order[place]]);
    return strips->south + strip / strips->per_degree;
}

tw_run tw_halo_of(const tw_strips strips[2], bool same, tw_run homes, double degrees) {
    const tw_strips *others = &strips[!same];
    const double south = south_of(strips, homes.first) - degrees - margin;
    const double north =
        south_of(strips, homes.end - 1) + 1 / strips->per_degree + degrees + margin;
    return (tw_run){same ? homes.end : others->starts[strip_of(others, south)],
                    others->starts[strip_of(others, north) + 1]};
}

typedef struct {
    const tw_catalogue *from;
    const uint32_t *order;
    double *ra, *dec, *weights;
    int32_t *patches;
} gathering;

static void gather_points(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const gathering work = *(const gathering *)shared;
    const tw_catalogue from = *work.from;
    for (int64_t i = first; i < end; i++) {
        const uint32_t ahead = work.order[TW_MIN(i + 32, end - 1)];
        __builtin_prefetch(&from.ra[ahead], 0, 2);
        __builtin_prefetch(&from.dec[ahead], 0, 2);
        work.ra[i] = from.ra[work.order[i]];
        work.dec[i] = from.dec[work.order[i]];
        if (work.weights)
            work.weights[i] = from.weights[work.order[i]];
        if (work.patches)
            work.patches[i] = from.patches[work.order[i]];
    }
}

tw_status tw_gather(tw_workshop *workshop, const tw_strips *strips, tw_run run,
                    tw_catalogue *block) {
    tw_context *context = workshop->context;
    const int64_t count = tw_run_length(run);
    gathering work = {.from = strips->catalogue, .order = strips->order + run.first};
    TW_TRY(tw_take_host(workshop, (size_t)count * sizeof(double), &work.ra));
    TW_TRY(tw_take_host(workshop, (size_t)count * sizeof(double), &work.dec));
    if (work.from->weights)
        TW_TRY(tw_take_host(workshop, (size_t)count * sizeof(double), &work.weights));
    if (work.from->patches)
        TW_TRY(tw_take_host(workshop, (size_t)count * sizeof(int32_t), &work.patches));
    *block = (tw_catalogue){sizeof *block, count, work.ra, work.dec, work.weights, work.patches};
    const int threads = (int)TW_MIN(context->threads, 1 + count / GRAIN);
    const tw_loop loop = {count, GRAIN, threads, 0, gather_points, &work};
    return tw_unless_cancelled(context, tw_parallel_for(context, &loop));
}
