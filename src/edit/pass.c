/* In infix mode, long targets that are too few to fill the device are cut into pieces. A piece owns
 * some ends of its target, and begins as far before them as a match can reach. So it scores those
 * exactly, and the ends of its lead no lower than they are. */
#include "edit/pass.h"

#include <math.h>

#include "edit/cpu/batch.h"
#include "edit/gpu/batch.h"
#include "primitive/workshop.h"

enum { LEAST_PIECE = 1024, LEAST_LEADS = 8 /* in the length of a piece */ };

typedef struct {
    int64_t length;    /* the ends that one should have, or 0 if no target is worth cutting */
    int32_t most_rows; /* of a query whose target is cut */
} piece_shape;

/* Of the pairs with up to so many rows. */
static tw_edit_tally tally_up_to(const tw_edit_census *census, int32_t rows) {
    tw_edit_tally all = {0};
    for (int c = 0; c <= tw_edit_class(rows); c++) {
        all.columns += census->classes[c].columns;
        all.max_columns = TW_MAX(all.max_columns, census->classes[c].max_columns);
    }
    return all;
}

/* A longer query fills the lanes by itself, and then the threads. Left whole, a good match narrows
 * its band everywhere. */
static piece_shape shape_on_cpu(const tw_context *context, const tw_edit_census *census) {
    const int vectors_per_thread = 4;
    const int threads = tw_machine_of(context).cpu.threads;
    const int32_t most_rows = threads == 1 ? 384 : 1024;
    const tw_edit_tally all = tally_up_to(census, most_rows);
    const int64_t pieces = (int64_t)vectors_per_thread * tw_isa_lanes(context->isa) * threads;
    const int64_t length = TW_MAX(TW_CEIL_DIV((int64_t)all.columns, pieces), LEAST_PIECE);
    return (piece_shape){(int64_t)all.max_columns >= 4 * length ? length : 0, most_rows};
}

/* The GPU waits for the columns of its longest text, one after the other. Listing a piece takes the
 * host about as long as two of those. */
static piece_shape shape_on_gpu(const tw_edit_job *job, const tw_edit_census *census) {
    const double listing = 2;
    const int32_t most_rows = 1 << 14;
    const tw_edit_tally all = tally_up_to(census, most_rows);
    const double length = fmax(sqrt(listing * (double)all.columns), LEAST_PIECE);
    const double in_pieces = length + listing * ((double)job->count + (double)all.columns / length);
    return (piece_shape){(double)all.max_columns > 2 * in_pieces ? (int64_t)length : 0, most_rows};
}

typedef struct {
    tw_edit_span whole;
    int64_t lead, pieces;
} cutting;

static cutting cutting_of(const tw_edit_job *job, int64_t index, piece_shape shape) {
    const tw_edit_span whole = tw_edit_span_at(job, index);
    const int64_t lead = (int64_t)whole.m + TW_MIN(whole.m, whole.limit);
    const int64_t pieces = TW_CEIL_DIV(whole.n, TW_MAX(shape.length, LEAST_LEADS * lead));
    return (cutting){whole, lead, whole.m && whole.m <= shape.most_rows ? TW_MAX(pieces, 1) : 1};
}

/* The column at which a piece begins. */
static int64_t start_of(cutting cut, int64_t piece) {
    return TW_MAX(cut.whole.n * piece / cut.pieces - cut.lead, 0);
}

/* Their places count from the first query and the first target. */
static void list_spans(const tw_edit_job *job, piece_shape shape, tw_edit_span *spans) {
    for (int64_t i = 0; i < job->count; i++) {
        const cutting cut = cutting_of(job, i, shape);
        for (int64_t piece = 0; piece < cut.pieces; piece++, spans++) {
            *spans = cut.whole;
            spans->query -= job->query_offsets[0];
            spans->target += start_of(cut, piece) - job->target_offsets[0];
            spans->n = (int32_t)(cut.whole.n * (piece + 1) / cut.pieces - start_of(cut, piece));
        }
    }
}

/* Leaves each pair's results at its index. The first piece with the least distance has the first
 * end with it. */
static void keep_best(const tw_edit_job *job, piece_shape shape, int64_t *distances,
                      int64_t *ends) {
    for (int64_t i = 0, first = 0; i < job->count; i++) {
        const cutting cut = cutting_of(job, i, shape);
        int64_t best = first;
        for (int64_t piece = first + 1; piece < first + cut.pieces; piece++)
            if (distances[piece] != TW_OVER_LIMIT &&
                (distances[best] == TW_OVER_LIMIT || distances[piece] < distances[best]))
                best = piece;
        distances[i] = distances[best];
        ends[i] = start_of(cut, best - first) + ends[best];
        first += cut.pieces;
    }
}

static tw_status run_whole(tw_context *context, tw_device device, const tw_edit_job *job,
                           const tw_edit_alphabet *alphabet, const tw_edit_census *census) {
    return device == TW_DEVICE_CUDA ? tw_edit_gpu_pass(context, job, alphabet, census)
                                    : tw_edit_cpu_pass(context, job, alphabet, census);
}

/* `home` is the job with its offsets in host memory. The results of the pieces come there too. */
static tw_status run_pieces(tw_workshop *workshop, const tw_edit_job *home,
                            const tw_edit_alphabet *alphabet, piece_shape shape,
                            tw_edit_job *pieces) {
    *pieces = *home;
    pieces->queries = tw_edit_queries(home).symbols;
    pieces->targets = tw_edit_targets(home).symbols;
    pieces->query_bytes = tw_edit_queries(home).bytes;
    pieces->target_bytes = tw_edit_targets(home).bytes;
    pieces->count = 0;
    for (int64_t i = 0; i < home->count; i++)
        pieces->count += cutting_of(home, i, shape).pieces;
    const size_t count = (size_t)pieces->count;
    tw_edit_span *spans;
    TW_TRY(tw_take_host(workshop, count * sizeof *spans, &spans));
    list_spans(home, shape, spans);
    pieces->spans = spans;
    tw_edit_census census;
    tw_edit_cpu_census(workshop->context, pieces, &census);

    const size_t result_bytes = 2 * count * sizeof *pieces->distances;
    TW_TRY(tw_bring(workshop, count * sizeof *spans, &pieces->spans));
    TW_TRY(tw_take(workshop, result_bytes, &pieces->distances));
    pieces->ends = pieces->distances + count;
    TW_TRY(run_whole(workshop->context, workshop->device, pieces, alphabet, &census));
    TW_TRY(tw_bring_home(workshop, result_bytes, &pieces->distances));
    pieces->ends = pieces->distances + count;
    return tw_unless_cancelled(workshop->context, TW_OK);
}

static tw_status run_in_pieces(tw_workshop *workshop, const tw_edit_job *job,
                               const tw_edit_alphabet *alphabet, piece_shape shape) {
    const size_t bytes = (size_t)job->count * sizeof(int64_t);
    const size_t target_bytes = (size_t)tw_edit_target_count(job) * sizeof(int64_t);
    tw_edit_job home = *job;
    tw_edit_job pieces;
    TW_TRY(tw_bring_home(workshop, bytes + sizeof(int64_t), &home.query_offsets));
    TW_TRY(tw_bring_home(workshop, target_bytes + sizeof(int64_t), &home.target_offsets));
    TW_TRY(run_pieces(workshop, &home, alphabet, shape, &pieces));
    keep_best(&home, shape, pieces.distances, pieces.ends);
    TW_TRY(tw_send(workshop, job->distances, pieces.distances, bytes));
    return job->ends ? tw_send(workshop, job->ends, pieces.ends, bytes) : TW_OK;
}

tw_status tw_edit_pass(tw_context *context, tw_device device, const tw_edit_job *job,
                       const tw_edit_alphabet *alphabet, const tw_edit_census *census) {
    piece_shape shape = {0};
    if (job->mode == TW_EDIT_INFIX && !job->spans)
        shape =
            device == TW_DEVICE_CUDA ? shape_on_gpu(job, census) : shape_on_cpu(context, census);
    if (!shape.length)
        return run_whole(context, device, job, alphabet, census);
    tw_workshop workshop = {.context = context, .device = device};
    const tw_workshop_mark mark = tw_mark_workshop(&workshop);
    const tw_status status = run_in_pieces(&workshop, job, alphabet, shape);
    tw_release_since(&workshop, mark);
    return status;
}
