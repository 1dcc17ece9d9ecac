/* A piece owns some ends of its target, and begins as far before them as a match can reach. So it
 * scores those exactly, and the ends of its lead no lower than they are. */
#include "edit/cpu/long_targets.h"

#include <stdlib.h>

#include "edit/cpu/batch.h"

enum {
    LEAST_PIECE = 1024,
    LEAST_LEADS = 8, /* in the length of a piece */
    VECTORS_PER_THREAD = 4,
};

/* A longer query fills the lanes by itself, and then the threads. Left whole, a good match narrows
 * its band everywhere. */
static int32_t most_rows(int threads) {
    return threads == 1 ? 384 : 1024;
}

tw_edit_pieces tw_edit_choose_pieces(const tw_context *context, const tw_edit_job *job,
                                     const tw_edit_census *census) {
    const tw_edit_pieces none = {0};
    if (job->mode != TW_EDIT_INFIX || job->spans)
        return none;
    const int threads = tw_machine_of(context).cpu.threads;
    int64_t columns = 0;
    int64_t longest = 0;
    for (int c = 0; c <= tw_edit_class(most_rows(threads)); c++) {
        columns += (int64_t)census->classes[c].columns;
        longest = TW_MAX(longest, (int64_t)census->classes[c].max_columns);
    }
    const int64_t lanes = (int64_t)tw_isa_lanes(context->isa) * threads;
    const int64_t length = TW_MAX(TW_CEIL_DIV(columns, VECTORS_PER_THREAD * lanes), LEAST_PIECE);
    return longest >= 4 * length ? (tw_edit_pieces){length, most_rows(threads)} : none;
}

typedef struct {
    tw_edit_span whole;
    int64_t lead, pieces;
} cutting;

static cutting cutting_of(const tw_edit_job *job, int64_t index, tw_edit_pieces shape) {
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
static void list_spans(const tw_edit_job *job, tw_edit_pieces shape, tw_edit_span *spans) {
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

/* The first piece with the least distance has the first end with it. */
static void keep_best(const tw_edit_job *job, tw_edit_pieces shape, const int64_t *distances,
                      const int64_t *ends) {
    for (int64_t i = 0; i < job->count; i++) {
        const cutting cut = cutting_of(job, i, shape);
        int64_t best = 0;
        for (int64_t piece = 1; piece < cut.pieces; piece++)
            if (distances[piece] != TW_OVER_LIMIT &&
                (distances[best] == TW_OVER_LIMIT || distances[piece] < distances[best]))
                best = piece;
        job->distances[i] = distances[best];
        if (job->ends)
            job->ends[i] = start_of(cut, best) + ends[best];
        distances += cut.pieces;
        ends += cut.pieces;
    }
}

tw_status tw_edit_pass_in_pieces(tw_context *context, const tw_edit_job *job,
                                 const tw_edit_alphabet *alphabet, tw_edit_pieces shape) {
    int64_t count = 0;
    for (int64_t i = 0; i < job->count; i++)
        count += cutting_of(job, i, shape).pieces;
    tw_edit_span *spans = malloc((size_t)TW_MAX(count, 1) * (sizeof *spans + 2 * sizeof(int64_t)));
    if (!spans)
        return TW_OUT_OF_MEMORY(context);
    list_spans(job, shape, spans);
    tw_edit_job pieces = *job;
    pieces.queries = tw_edit_queries(job).symbols;
    pieces.targets = tw_edit_targets(job).symbols;
    pieces.query_bytes = tw_edit_queries(job).bytes;
    pieces.target_bytes = tw_edit_targets(job).bytes;
    pieces.spans = spans;
    pieces.count = count;
    pieces.distances = (int64_t *)(spans + count);
    pieces.ends = pieces.distances + count;
    tw_edit_census census;
    tw_edit_cpu_census(context, &pieces, &census);
    const tw_status status = tw_edit_cpu_pass(context, &pieces, alphabet, &census);
    if (status == TW_OK)
        keep_best(job, shape, pieces.distances, pieces.ends);
    free(spans);
    return status;
}
