#include "viterbi/pieces/round.h"

#include <stdlib.h>

#include "sort/variants.h"
#include "tune/planner.h"

static tw_status run_in_order(const tw_decoding *decoding, tw_piece *pieces, int64_t count) {
    tw_context *context = decoding->context;
    TW_TRY(tw_unless_cancelled(context, decoding->engine->run(decoding, pieces, count)));
    tw_progress_next_span(&context->progress, 0); /* the first round is all that was planned */
    return TW_OK;
}

/* A key has the rows of a piece, and in its low 41 bits the inverse of its index. */
static tw_status run_by_keys(const tw_decoding *decoding, tw_piece *pieces, uint64_t *keys,
                             tw_piece *copies, int64_t count) {
    tw_context *context = decoding->context;
    const uint64_t index_bits = (UINT64_C(1) << 41) - 1;
    const tw_sort_job sort = {
        .keys = keys, .sorted = keys, .count = count, .type = TW_UINT64, .descending = true};
    const int steps = tw_step_count(context);
    const double width = tw_progress_reclaim_span(&context->progress);
    TW_TRY(tw_run_inner(context, &tw_sort_operation, &sort, TW_DEVICE_CPU));
    tw_forget_steps(context, steps);
    tw_progress_next_span(&context->progress, width);
    for (int64_t i = 0; i < count; i++)
        copies[i] = pieces[~keys[i] & index_bits];
    TW_TRY(run_in_order(decoding, copies, count));
    for (int64_t i = 0; i < count; i++)
        pieces[~keys[i] & index_bits] = copies[i];
    return TW_OK;
}

tw_status tw_run_round(const tw_decoding *decoding, tw_piece *pieces, const bool *chosen,
                       int64_t count) {
    int64_t ordered = 1;
    while (!chosen && ordered < count && pieces[ordered].rows <= pieces[ordered - 1].rows)
        ordered++;
    if (!chosen && ordered == count)
        return run_in_order(decoding, pieces, count);

    size_t taken = 0;
    for (int64_t i = 0; i < count; i++)
        taken += !chosen || chosen[i];
    if (!taken)
        return TW_OK;
    uint64_t *keys = malloc(taken * sizeof *keys);
    tw_piece *copies = malloc(taken * sizeof *copies);
    tw_status status = keys && copies ? TW_OK : TW_OUT_OF_MEMORY(decoding->context);
    if (status == TW_OK) {
        for (int64_t i = 0, k = 0; i < count; i++)
            if (!chosen || chosen[i])
                keys[k++] = (((uint64_t)pieces[i].rows + 1) << 41) - 1 - (uint64_t)i;
        status = run_by_keys(decoding, pieces, keys, copies, (int64_t)taken);
    }
    free(copies);
    free(keys);
    return status;
}

double tw_round_seconds(const tw_decoding *decoding, const tw_piece *like, double count) {
    return decoding->engine->cost(decoding, (tw_load){count, count * like->to, like->to}).seconds;
}
