/* Orders the targets by length, and cuts long ones into pieces for the lanes of a sweep. */
#include <math.h>

#include "search/filters.h"
#include "sort/variants.h"

/* A prefix that is longer than twice the query is worse than the empty one. */
static int32_t useful_length(const tw_search_job *job, int32_t n) {
    const int64_t m = job->queries.longest;
    return (int32_t)TW_MIN(n, job->sink.mode == TW_EDIT_PREFIX ? m + TW_MIN(m, job->options.limit)
                                                               : n);
}

static int32_t round_to_step(double length) {
    return (int32_t)ceil(length / TW_SEARCH_PIECE_STEP) * TW_SEARCH_PIECE_STEP;
}

int32_t tw_search_piece_length(const tw_search_job *job, const tw_machine *machine,
                               tw_device device) {
    const int32_t whole = useful_length(job, job->targets.longest);
    if (!tw_search_lists_ends(&job->sink))
        return whole;
    /* Long pieces spread the cost of their lead. On the CPU their table must stay in the cache, and
     * on the GPU there must be enough of them for several rounds of all its threads. */
    const double total = (double)job->targets.total;
    const double rows = (double)job->queries.total / (double)job->queries.count;
    double lanes = tw_isa_lanes(job->context->isa);
    double most = TW_CLAMP(524288.0 / (job->symbol_count + 1), 512, 8192);
    if (device == TW_DEVICE_CUDA) {
        const double patterns = (double)job->options.query_count * tw_search_strands(job);
        const double even_share = total * patterns / (8192.0 * machine->gpu.multiprocessors);
        lanes = 32;
        most = fmin(fmax(even_share, 4 * rows + 128), 16384);
    }
    const double filling_lanes = total / (lanes * ceil((total + 1) / (lanes * most)));
    return TW_MIN(round_to_step(fmax(filling_lanes, 128)), whole);
}

static tw_status find_letters(const tw_search_job *job, uint32_t **letters) {
    const tw_edit_side *targets = &job->targets;
    const tw_edit_job *host = &job->corpus.host;
    TW_TRY(tw_take_host(job->corpus.workshop, (size_t)targets->count * sizeof **letters, letters));
#pragma omp parallel for num_threads(tw_loop_threads(job->context, 4 * (double)targets->total))
    for (int64_t i = 0; i < targets->count; i++)
        (*letters)[i] = tw_search_letters(host, host->targets, tw_side_place(targets, i),
                                          tw_side_length(targets, i));
    return TW_OK;
}

/* A matrix on the CPU leaves targets of as many words as they were, so that a vector's distances
 * lie side by side. */
static uint32_t rank_of(const tw_search_job *job, int32_t n) {
    const bool by_words = job->matrix && job->corpus.workshop->device == TW_DEVICE_CPU;
    return (uint32_t)(by_words ? TW_MAX(n - 1, 0) / 32 : n);
}

/* By rank, and then by `letters` unless they are NULL. `*order` stays NULL if nothing moves. */
static tw_status order_targets(const tw_search_job *job, const uint32_t *letters, int64_t **order) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_edit_side *targets = &job->targets;
    if (!letters && rank_of(job, targets->shortest) == rank_of(job, targets->longest))
        return TW_OK;
    void *keys;
    TW_TRY(tw_take_host(workshop, (size_t)targets->count * (letters ? 8 : 4), &keys));
    TW_TRY(tw_take_host(workshop, (size_t)targets->count * sizeof **order, order));
    for (int64_t i = 0; i < targets->count; i++) {
        const uint32_t rank = rank_of(job, tw_side_length(targets, i));
        if (letters)
            ((uint64_t *)keys)[i] = (uint64_t)rank << 32 | letters[i];
        else
            ((uint32_t *)keys)[i] = rank;
    }
    const tw_sort_job sort = {.keys = keys,
                              .sorted_values = *order,
                              .count = targets->count,
                              .type = letters ? TW_UINT64 : TW_UINT32,
                              .value_size = sizeof **order};
    return tw_run_inner(workshop->context, &tw_sort_operation, &sort, TW_DEVICE_CPU);
}

tw_status tw_search_cut_pieces(tw_search_job *job) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_edit_side *targets = &job->targets;
    const tw_machine machine = tw_machine_of(job->context);
    const int32_t most = job->longest_piece =
        tw_search_piece_length(job, &machine, workshop->device);
    const int64_t room =
        targets->count + (tw_search_lists_ends(&job->sink) && most ? targets->total / most : 0);
    TW_TRY(tw_take_host(workshop, (size_t)room * sizeof *job->pieces, &job->pieces));
    if (tw_search_has_outlines(job))
        TW_TRY(tw_take_host(workshop, (size_t)room * sizeof *job->letters, &job->letters));
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    uint32_t *letters = NULL;
    int64_t *order = NULL;
    if (job->letters)
        TW_TRY(find_letters(job, &letters));
    TW_TRY(order_targets(job, tw_search_orders_letters(job, workshop->device) ? letters : NULL,
                         &order));
    job->piece_count = 0;
    int64_t blocks = 0;
    for (int64_t i = 0; i < targets->count; i++) {
        const int32_t target = (int32_t)(order ? order[i] : i);
        const int32_t n = useful_length(job, tw_side_length(targets, target));
        const int32_t step = n > most ? round_to_step(n / ceil((double)n / most)) : n;
        if (letters)
            job->letters[i] = letters[target];
        int32_t column = 0;
        do {
            const int32_t length = TW_MIN(step, n - column);
            job->pieces[job->piece_count++] =
                (tw_search_piece){(uint32_t)blocks, length, target, column};
            blocks += TW_CEIL_DIV(length, TW_SEARCH_BLOCK);
        } while ((column += step) < n);
    }
    tw_release_since(workshop, mark);
    return TW_OK;
}

tw_search_outline tw_search_outline_of(const tw_search_job *job, int64_t first_piece, int count) {
    tw_search_outline outline = {.all = ~0U, .shortest = INT32_MAX};
    for (int64_t i = first_piece; i < first_piece + count; i++) {
        outline.some |= job->letters ? job->letters[i] : 0;
        outline.all &= job->letters ? job->letters[i] : 0;
        outline.shortest = TW_MIN(outline.shortest, job->pieces[i].length);
        outline.longest = TW_MAX(outline.longest, job->pieces[i].length);
    }
    return outline;
}
