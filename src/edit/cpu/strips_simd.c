/* One long pair: the lanes own consecutive rows of a strip, the top rows in the last lane. Each
 * lane runs one chunk behind the lane above, whose last row it gets by a shift of the vector.
 *
 * One row of edges is kept, and each strip overwrites it. The strips variant gives a pair one
 * thread. The pipeline variant gives it several, which take strips in order, each following the
 * strip above along the row. A strip takes the band as it stands at that moment. An older band is
 * only wider, so timing cannot change the result. */
#include <omp.h>

#include "edit/cpu/kernel.h"
#include "edit/cpu/pruning.h"
#include "edit/last_row.h"
#include "edit/variants.h"

enum { WIDTH = TW_EDIT_TILE_COLUMNS, NOT_STARTED = -1, FINISHED = INT32_MAX };

typedef struct {
    uint32_t plus, minus, offers;
} chunk_edge;

typedef struct {
    /* The strip's edges are written up to this chunk. It finishes only after the strip above. */
    _Alignas(TW_CACHE_LINE) atomic_int written;
    int32_t number;
    tw_edit_range range;
    int32_t corner; /* the score at the left end of its last row */
} strip_state;

typedef struct {
    const tw_edit_kernel *kernel;
    int threads;
    int32_t height;
    strip_state *ring; /* threads + 1 of them, by the strip's number */
    chunk_edge *edges;
    uint32_t *text; /* each plane has plane_size chunks, with a margin of TW_LANES at both ends */
    size_t plane_size;

    int64_t slot;
    tw_edit_pair pair;
    int32_t k;
    int32_t strips;

    omp_lock_t lock; /* over the fields below */
    int32_t next_strip;
    tw_edit_band band;
    int32_t died_in_row; /* 0 while the band lives */
    int32_t least;       /* in that row */
} pair_state;

/* Waits until a strip has written `chunk` chunks, and returns how many it has. A cancelled call
 * gets FINISHED. */
static int32_t await(const pair_state *state, const strip_state *strip, int32_t chunk) {
    int32_t written;
    for (int spins = 0;
         (written = atomic_load_explicit(&strip->written, memory_order_acquire)) < chunk;
         spins += spins < INT32_MAX) {
        if (tw_progress_cancelled(&state->kernel->context->progress))
            return FINISHED;
        tw_relax(spins);
    }
    return written;
}

static void publish(strip_state *strip, int32_t written) {
    atomic_store_explicit(&strip->written, written, memory_order_release);
}

static strip_state *ring_slot(const pair_state *state, int32_t number) {
    return &state->ring[(number + 1) % (state->threads + 1)];
}

/* NULL when the pass is over. */
static strip_state *take_strip(pair_state *state) {
    strip_state *strip = NULL;
    omp_set_lock(&state->lock);
    if (state->next_strip < state->strips && !state->died_in_row) {
        int32_t number = state->next_strip++;
        int32_t top = tw_edit_strip_top(state->pair.m, state->height, number);
        strip = ring_slot(state, number);
        strip->number = number;
        strip->range = tw_edit_chunks(state->band, top, state->height, state->pair.n, WIDTH);
        publish(strip, NOT_STARTED);
    }
    omp_unset_lock(&state->lock);
    return strip;
}

/* Runs a strip along its chunks, scouting its last row. Returns false if the call is cancelled. */
static bool sweep(const pair_state *state, tw_edit_strip *rows, strip_state *strip,
                  tw_edit_scout *scout) {
    const tw_edit_kernel *kernel = state->kernel;
    const strip_state *above = ring_slot(state, strip->number - 1);
    const tw_edit_range range = strip->range;
    const int32_t above_end = above->range.end;
    const chunk_edge open_edge = {tw_edit_open_edge(kernel, strip->number), 0, 0};
    tw_edit_tile *tile = strip->number ? kernel->tile : kernel->top_tile;
    int32_t available = NOT_STARTED;
    tw_u32v not_started = tw_splat(~0U);
    tw_edit_edge edge = {0};

    /* `chunk` is that of the top lane, which runs on past the end while the others catch up. */
    for (int32_t chunk = range.first; chunk < range.end + TW_LANES - 1; chunk++) {
        if (chunk >= available && chunk < range.end)
            available = await(state, above, chunk + 1);
        chunk_edge incoming =
            chunk < TW_MIN(above_end, range.end) ? state->edges[chunk] : open_edge;
        edge.plus = tw_shift_lanes(edge.plus, incoming.plus);
        edge.minus = tw_shift_lanes(edge.minus, incoming.minus);
        edge.offers = tw_shift_lanes(edge.offers, incoming.offers);
        if (chunk < range.first + TW_LANES) {
            tw_edit_rewind(kernel, rows, not_started);
            not_started = tw_shift_lanes(not_started, 0);
        }
        int32_t last_chunk = chunk - (TW_LANES - 1);
        tw_u32v text[TW_EDIT_MAX_PLANES];
        for (int plane = 0; plane < kernel->alphabet.planes; plane++)
            text[plane] = tw_load(state->text + plane * state->plane_size + last_chunk);
        tile(rows, text, kernel->alphabet.planes, WIDTH, &edge);

        if (last_chunk < range.first)
            continue;
        state->edges[last_chunk] = (chunk_edge){edge.plus[0], edge.minus[0], edge.offers[0]};
        tw_edit_scout_chunk(scout, edge.plus[0], edge.minus[0]);
        if ((last_chunk + 1) % TW_EDIT_HANDOVER_CHUNKS == 0)
            publish(strip, last_chunk + 1);
        if ((last_chunk + 1) % TW_EDIT_REPORT_CHUNKS == 0 &&
            !tw_edit_report(kernel, state->slot, 1,
                            (strip->number + (double)last_chunk / range.end) / state->strips))
            return false;
    }
    await(state, above, FINISHED);
    return tw_edit_report(kernel, state->slot, 1, (double)strip->number / state->strips);
}

static void work(pair_state *state) {
    const tw_edit_kernel *kernel = state->kernel;
    tw_edit_strip rows = {0};
    for (strip_state *strip; (strip = take_strip(state));) {
        int32_t top = tw_edit_strip_top(state->pair.m, state->height, strip->number);
        int32_t bottom = top + state->height;
        for (int lane = 0; lane < TW_LANES; lane++)
            tw_edit_load_rows(kernel, &rows, lane, &state->pair,
                              bottom - (lane + 1) * 32 * kernel->words);

        const strip_state *above = ring_slot(state, strip->number - 1);
        await(state, above, strip->range.first);
        int32_t corner = above->corner + bottom - TW_MAX(top, 0);
        for (int32_t chunk = above->range.first; chunk < strip->range.first; chunk++)
            corner +=
                tw_popcount(state->edges[chunk].plus) - tw_popcount(state->edges[chunk].minus);
        strip->corner = corner;
        publish(strip, strip->range.first);

        tw_edit_scout scout = tw_edit_scout_from(&kernel->job, &state->pair, state->k, bottom,
                                                 strip->range.first * WIDTH, corner);
        if (!sweep(state, &rows, strip, &scout))
            return;
        omp_set_lock(&state->lock);
        if (!state->died_in_row && !tw_edit_tighten(&state->band, &scout, bottom)) {
            state->died_in_row = bottom;
            state->least = scout.least;
        }
        omp_unset_lock(&state->lock);
        publish(strip, FINISHED);
    }
}

static void run_pass(pair_state *state, int32_t k) {
    state->k = k;
    state->band = tw_edit_band_of(&state->kernel->job, &state->pair, k);
    state->next_strip = state->died_in_row = 0;
    strip_state *top_row = ring_slot(state, -1);
    top_row->range = (tw_edit_range){0, 0};
    top_row->corner = 0;
    publish(top_row, FINISHED);
    if (state->threads == 1) {
        work(state);
    } else {
#pragma omp parallel num_threads(state->threads)
        work(state);
    }
}

static tw_edit_last_row read_last_row(const pair_state *state, int64_t index) {
    const strip_state *strip = ring_slot(state, state->strips - 1);
    tw_edit_last_row row = tw_edit_row_from(strip->range.first * WIDTH, strip->corner);
    for (int32_t chunk = strip->range.first; chunk < strip->range.end; chunk++)
        tw_edit_read_row(&state->kernel->job, index, &row, state->edges[chunk].plus,
                         state->edges[chunk].minus, TW_MIN(WIDTH, state->pair.n - row.column));
    return row;
}

static void run_pair(pair_state *state) {
    const tw_edit_kernel *kernel = state->kernel;
    const tw_edit_job *job = &kernel->job;
    const tw_edit_pair *pair = &state->pair;
    int64_t index = tw_edit_index(kernel->problem, state->slot);
    state->pair = tw_edit_take_pair(job, index);
    state->strips = tw_edit_strip_count(pair->m, state->height);
    for (int32_t column = 0; column < pair->n; column += WIDTH)
        tw_edit_pack(kernel, pair->text, pair->n, column, state->text + column / WIDTH,
                     state->plane_size);

    /* One strip cannot die early, so it has nothing to gain from a low guess. */
    tw_edit_guess guess =
        tw_edit_first_guess(job, pair, state->strips == 1 ? pair->m : WIDTH * TW_LANES);
    int32_t distance = 0;
    int32_t end = 0;
    for (bool decided = pair->m == 0; !decided;) {
        run_pass(state, guess.k);
        if (tw_progress_cancelled(&kernel->context->progress))
            return;
        if (state->died_in_row) {
            distance = pair->limit + 1;
            decided = !tw_edit_next_guess(&guess, pair->m, state->died_in_row, state->least);
        } else {
            tw_edit_last_row row = read_last_row(state, index);
            distance = tw_edit_row_distance(&row, job->mode, pair->n);
            end = row.best_column;
            decided = tw_edit_accept(&guess, pair->m, distance);
        }
    }
    tw_edit_store(job, index, pair, distance, end);
}

/* `shared` is a pair_state with only its sizes filled in. */
static void run_pairs(const void *shared, void *scratch, int64_t first, int64_t end) {
    pair_state state = *(const pair_state *)shared;
    state.ring = scratch;
    state.edges = (chunk_edge *)(state.ring + state.threads + 1);
    state.text = (uint32_t *)(state.edges + state.plane_size) + TW_LANES;
    omp_init_lock(&state.lock);
    for (state.slot = first; state.slot < end; state.slot++)
        run_pair(&state);
    omp_destroy_lock(&state.lock);
}

static tw_status run(tw_context *context, const tw_edit_problem *problem, const tw_plan *plan,
                     bool pipeline) {
    tw_edit_kernel kernel =
        tw_edit_kernel_for(context, problem, plan->setting.values[TW_EDIT_WORDS]);
    pair_state sizes = {.kernel = &kernel,
                        .threads = pipeline ? plan->cost.threads : 1,
                        .height = 32 * kernel.words * TW_LANES,
                        .plane_size =
                            (size_t)(TW_CEIL_DIV(problem->max_columns, WIDTH) + 2 * TW_LANES)};
    tw_loop loop = tw_planned_loop(plan, problem->pairs, run_pairs, &sizes);
    if (pipeline)
        loop.threads = 1;
    size_t chunk_bytes = sizeof(chunk_edge) + (size_t)kernel.alphabet.planes * sizeof(uint32_t);
    loop.scratch_bytes =
        (size_t)(sizes.threads + 1) * sizeof(strip_state) + sizes.plane_size * chunk_bytes;
    return tw_parallel_for(context, &loop);
}

tw_status TW_SIMD_NAME(tw_edit_run_strips)(tw_context *context, const void *problem,
                                           const tw_plan *plan) {
    return run(context, problem, plan, false);
}

tw_status TW_SIMD_NAME(tw_edit_run_pipeline)(tw_context *context, const void *problem,
                                             const tw_plan *plan) {
    return run(context, problem, plan, true);
}
