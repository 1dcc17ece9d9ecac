/* The entry point: check the call, choose the device, build the trees there, count. */
#include <stdlib.h>

#include "cuda/gpu.h"
#include "pairs/checks.h"
#include "pairs/totals.h"
#include "pairs/tree/build.h"
#include "pairs/variants.h"
#include "pairs/workload.h"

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

static tw_parts parts_of(const tw_pairs_job *job) {
    return (tw_parts){&tw_pairs_operation, tw_all_pairs(job) > 0, job, 0};
}

static tw_status count_in(tw_workshop *workshop, tw_pairs_job *job) {
    tw_context *context = workshop->context;
    if (job->memory == TW_MEMORY_GPU) {
        for (int side = 0; side < 2; side++)
            TW_TRY(check_gpu_pointers(context, &job->sides[side].catalogue));
        TW_TRY(tw_estimate_workload(workshop, job));
    }
    TW_TRY(tw_build_trees(workshop, job));
    const tw_parts parts = parts_of(job);
    return tw_run_parts(context, &parts, workshop->device, 1);
}

static tw_status count_on(tw_context *context, tw_device device, tw_pairs_job *job) {
    /* Copies of the ledger keep threads apart, as long as they cost little to add up. */
    const int64_t cheap_size = 1 << 13;
    tw_ledger *ledger = &job->ledger;
    free(ledger->totals);
    *ledger = (tw_ledger){NULL, job->edge_count + 1, TW_MAX(2 * job->patches, 1), 1};
    const int64_t wanted = device == TW_DEVICE_CPU ? context->threads : 32;
    ledger->copies = (int)TW_CLAMP(cheap_size / tw_ledger_size(ledger), 1, wanted);
    if (!(ledger->totals = calloc((size_t)tw_ledger_size(ledger), sizeof(tw_total))))
        return TW_OUT_OF_MEMORY(context);
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(context, device, job->memory, &workshop));
    return tw_close_workshop(&workshop, count_in(&workshop, job));
}

static tw_status choose_and_count(tw_context *context, tw_pairs_job *job) {
    if (job->memory == TW_MEMORY_HOST) {
        tw_workshop workshop;
        TW_TRY(tw_open_workshop(context, TW_DEVICE_CPU, job->memory, &workshop));
        TW_TRY(tw_close_workshop(&workshop, tw_estimate_workload(&workshop, job)));
    }
    const tw_parts parts = parts_of(job);
    const double gpu_overhead = tw_build_seconds(context, job, TW_DEVICE_CUDA) -
                                tw_build_seconds(context, job, TW_DEVICE_CPU);
    tw_device device;
    TW_TRY(tw_choose_device(context, &parts, job->memory, gpu_overhead, &device));
    const tw_status status = count_on(context, device, job);
    if (device == TW_DEVICE_CUDA && job->memory == TW_MEMORY_HOST &&
        tw_falls_back(context, parts.operation, status))
        return count_on(context, TW_DEVICE_CPU, job);
    return status;
}

/* Rounding could make a squared chord fall where its angle rises by an ulp. */
static void set_edges(tw_pairs_job *job, const tw_pair_options *options, double *edges) {
    job->edges = edges;
    job->edge_count = options->bins + 1;
    for (int i = 0; i < job->edge_count; i++)
        edges[i] = fmax(tw_edge_chord2(options->edges[i]), i ? edges[i - 1] : 0);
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

    const size_t patches = (size_t)TW_MAX(job.patches, 1);
    double *edges = malloc(((size_t)known.bins + 1) * sizeof *edges);
    tw_total *sums = calloc(2 * patches, sizeof *sums);
    tw_status status = edges && sums ? TW_OK : TW_OUT_OF_MEMORY(context);
    if (status == TW_OK) {
        set_edges(&job, &known, edges);
        job.sides[0].sums = sums;
        job.sides[1].sums = sums + patches;
        status = choose_and_count(context, &job);
    }
    if (status == TW_OK)
        tw_write_counts(&job, &wanted);
    free(job.ledger.totals);
    free(sums);
    free(edges);
    return status;
}
