/* The entry points: check the call, and count it whole or in pieces. */
#include <inttypes.h>
#include <stdlib.h>

#include "cuda/gpu.h"
#include "pairs/checks.h"
#include "pairs/counting.h"
#include "pairs/parts/pieces.h"
#include "pairs/tree/build.h"
#include "pairs/variants.h"
#include "pairs/workload.h"
#include "tune/portions.h"

static tw_status read_side(tw_context *context, const tw_pairs_job *job, const char *name,
                           const tw_catalogue *given, tw_side *side) {
    side->name = name;
    TW_TRY(tw_read_catalogue(context, name, given, &side->catalogue));
    if (!job->patches)
        side->catalogue.patches = NULL;
    else if (side->catalogue.count && !side->catalogue.patches)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the patches of %s are NULL", name);
    return TW_OK;
}

static tw_status read_sides(tw_context *context, const tw_catalogue *first,
                            const tw_catalogue *second, tw_pairs_job *job) {
    tw_side *sides = job->sides;
    job->same = !second;
    TW_TRY(read_side(context, job, second ? "the first catalogue" : "the catalogue", first, sides));
    if (second)
        TW_TRY(read_side(context, job, "the second catalogue", second, sides + 1));
    if (sides[1].catalogue.count > sides[0].catalogue.count) {
        const tw_side smaller = sides[0];
        sides[0] = sides[1];
        sides[1] = smaller;
    }
    job->has_weights = sides[0].catalogue.weights || sides[1].catalogue.weights;
    return TW_OK;
}

static tw_status check_gpu_pointers(tw_context *context, const tw_catalogue *catalogue) {
    const void *arrays[] = {catalogue->ra, catalogue->dec, catalogue->weights, catalogue->patches};
    for (int i = 0; catalogue->count && i < TW_COUNT(arrays); i++)
        if (arrays[i])
            TW_TRY(tw_gpu_check_pointer(context, "the arrays of a catalogue", arrays[i]));
    return TW_OK;
}

static tw_status count_in(tw_workshop *workshop, tw_pairs_job *job) {
    tw_context *context = workshop->context;
    if (job->memory == TW_MEMORY_GPU) {
        for (int side = 0; side < 2; side++)
            TW_TRY(check_gpu_pointers(context, &job->sides[side].catalogue));
        TW_TRY(tw_estimate_workload(workshop, job));
    }
    for (tw_side *side = job->sides; side <= tw_second_side(job) && side->catalogue.count; side++)
        TW_TRY(tw_build_tree(workshop, job, side));
    return tw_meet_trees(workshop, job, 1);
}

typedef struct {
    tw_pairs_job *job;
    const tw_pair_options *options;
    tw_totals *totals;
} request;

static tw_status count_at_once(void *untyped, tw_portion *portion) {
    const request *all = untyped;
    tw_workshop workshop;
    TW_TRY(tw_begin_counting(portion->context, portion->device, all->job, &workshop));
    return tw_end_counting(&workshop, all->job, all->totals, count_in(&workshop, all->job));
}

static tw_status count_in_portions(tw_context *context, void *untyped, tw_device device) {
    (void)device; /* pieces cost more, so they choose again */
    const request *all = untyped;
    return tw_count_in_pieces(context, all->job, all->options, (tw_extent){0, TW_WHOLE},
                              all->totals);
}

static tw_status count_whole(tw_context *context, request all) {
    tw_pairs_job *job = all.job;
    if (job->memory == TW_MEMORY_HOST)
        TW_TRY(tw_estimate_on_host(context, job));
    tw_device device;
    TW_TRY(tw_choose_counter(context, job, 0, &device));
    if (job->memory == TW_MEMORY_GPU)
        return count_at_once(&all, &(tw_portion){context, device, .share = 1});
    const tw_whole whole = {&tw_pairs_operation, &all, tw_least_tree_bytes(job), count_at_once,
                            count_in_portions};
    return tw_run_whole(context, &whole, device);
}

/* Rounding could make a squared chord fall where its angle rises by an ulp. */
static void set_edges(tw_pairs_job *job, const tw_pair_options *options, double *edges) {
    job->edges = edges;
    job->edge_count = options->bins + 1;
    for (int i = 0; i < job->edge_count; i++)
        edges[i] = fmax(tw_edge_chord2(options->edges[i]), i ? edges[i - 1] : 0);
}

/* The totals start as zeros. */
static tw_status count_extent(tw_context *context, tw_pairs_job *job,
                              const tw_pair_options *options, tw_extent extent, tw_totals *totals) {
    double *edges = malloc(((size_t)options->bins + 1) * sizeof *edges);
    if (!edges)
        return TW_OUT_OF_MEMORY(context);
    set_edges(job, options, edges);
    for (int side = 0; side < 2; side++)
        job->sides[side].sums = totals->cells + tw_sums_place(options, side);
    const tw_status status = extent.to - extent.from == TW_WHOLE
                                 ? count_whole(context, (request){job, options, totals})
                                 : tw_count_in_pieces(context, job, options, extent, totals);
    free(edges);
    totals->shift = job->sides[0].shift + tw_second_side(job)->shift;
    totals->same = job->same;
    return status;
}

tw_status tw_count_pairs(tw_context *context, tw_memory memory, const tw_catalogue *first,
                         const tw_catalogue *second, const tw_pair_options *options,
                         const tw_pair_counts *counts) {
    TW_TRY(tw_begin_computation(context, memory));
    tw_pair_options known;
    tw_pair_counts wanted;
    TW_TRY(tw_read_pair_options(context, options, &known));
    TW_TRY(tw_read_pair_counts(context, counts, &wanted));
    tw_pairs_job job = {.memory = memory, .patches = known.patches};
    TW_TRY(read_sides(context, first, second, &job));
    job.weighted = job.has_weights && wanted.weighted;

    tw_totals *totals = calloc(1, tw_totals_bytes(&known));
    if (!totals)
        return TW_OUT_OF_MEMORY(context);
    const tw_status status = count_extent(context, &job, &known, (tw_extent){0, TW_WHOLE}, totals);
    if (status == TW_OK)
        tw_write_counts(totals, &known, &wanted);
    free(totals);
    return status;
}

static uint64_t fraction_of(int64_t part, int64_t parts) {
    return (uint64_t)((tw_wide)part * TW_WHOLE / parts);
}

tw_status tw_count_pair_parts(tw_context *context, const tw_catalogue *first,
                              const tw_catalogue *second, const tw_pair_options *options,
                              int64_t from, int64_t to, int64_t parts, uint64_t *totals) {
    TW_TRY(tw_begin_computation(context, TW_MEMORY_HOST));
    tw_pair_options known;
    TW_TRY(tw_read_pair_options(context, options, &known));
    tw_pairs_job job = {.memory = TW_MEMORY_HOST, .patches = known.patches};
    TW_TRY(read_sides(context, first, second, &job));
    job.weighted = job.has_weights;
    if (parts < 1 || from < 0 || from > to || to > parts)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "there are no parts from %" PRId64 " up to %" PRId64 " among %" PRId64, from,
                       to, parts);
    TW_TRY(tw_check_totals_pointer(context, totals));

    const tw_extent extent = {fraction_of(from, parts), fraction_of(to, parts)};
    tw_totals *own = memset(totals, 0, tw_totals_bytes(&known));
    TW_TRY(count_extent(context, &job, &known, extent, own));
    tw_label_totals(own, &job, &known, extent);
    return TW_OK;
}
