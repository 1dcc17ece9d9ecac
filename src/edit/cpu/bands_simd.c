/* Many long pairs: a lane owns a pair. The lanes go down their matrices together, strip by strip,
 * and each strip covers the chunks that any lane's band crosses. One row of edges is kept, and each
 * strip overwrites it. Pairs whose guess at the distance was too low go round again, and those
 * whose band would hold the others back are left to the strips kernel. */
#include "edit/cpu/group.h"
#include "edit/cpu/leftovers.h"
#include "edit/cpu/pruning.h"
#include "edit/last_row.h"
#include "edit/variants.h"

enum {
    WIDTH = TW_EDIT_TILE_COLUMNS,
    PRUNING_ROWS = 256 /* between two prunings, since scouting is scalar, lane by lane */
};

typedef struct {
    tw_edit_guess guess;
    tw_edit_band band;
    int32_t top;    /* of the current strip */
    int32_t corner; /* the score at the left end of the last strip's last row */
    bool undecided;
    bool running; /* in this pass */
} lane_state;

typedef struct {
    tw_edit_group group;
    const tw_edit_kernel *kernel;
    lane_state lanes[TW_LANES];
    tw_edit_strip *strip;
    tw_edit_edge *edges; /* one for each chunk */
    tw_u32v *text;       /* the planes of each chunk */
} group_state;

static void decide(group_state *state, int l, int32_t distance, int32_t end) {
    tw_edit_decide(state->kernel, &state->group, l, distance, end);
    state->lanes[l].undecided = false;
}

static void read_result(group_state *state, int l, tw_edit_range range) {
    lane_state *lane = &state->lanes[l];
    const tw_edit_pair *pair = &state->group.pairs[l];
    tw_edit_mode mode = state->kernel->job.mode;
    int32_t n = pair->n;
    tw_edit_last_row row = tw_edit_row_from(range.first * WIDTH, lane->corner);
    for (int32_t chunk = range.first; chunk < range.end && row.column < n; chunk++)
        tw_edit_read_row(&state->kernel->job, state->group.indexes[l], &row,
                         state->edges[chunk].plus[l], state->edges[chunk].minus[l],
                         TW_MIN(WIDTH, n - row.column));
    int32_t distance = tw_edit_row_distance(&row, mode, n);
    lane->running = false;
    if (tw_edit_accept(&lane->guess, pair->m, distance))
        decide(state, l, distance, row.best_column);
}

static void prune(group_state *state, int l, tw_edit_range range) {
    lane_state *lane = &state->lanes[l];
    const tw_edit_pair *pair = &state->group.pairs[l];
    tw_edit_scout scout = tw_edit_scout_from(&state->kernel->job, pair, lane->guess.k, lane->top,
                                             range.first * WIDTH, lane->corner);
    for (int32_t chunk = range.first; chunk < range.end && scout.column < pair->n; chunk++)
        tw_edit_scout_chunk(&scout, state->edges[chunk].plus[l], state->edges[chunk].minus[l]);
    lane->running = tw_edit_tighten(&lane->band, &scout, lane->top);
    if (!lane->running && !tw_edit_next_guess(&lane->guess, pair->m, lane->top, scout.least))
        decide(state, l, pair->limit + 1, 0);
}

/* The chunks that the next strip must cover. Returns false if no lane is running. */
static bool next_range(const group_state *state, int32_t height, tw_edit_range *range) {
    *range = (tw_edit_range){INT32_MAX, 0};
    for (int l = 0; l < state->group.count; l++) {
        const lane_state *lane = &state->lanes[l];
        if (lane->running) {
            tw_edit_range own =
                tw_edit_chunks(lane->band, lane->top, height, state->group.pairs[l].n, WIDTH);
            range->first = TW_MIN(range->first, own.first);
            range->end = TW_MAX(range->end, own.end);
        }
    }
    return range->first != INT32_MAX;
}

static void enter_strip(group_state *state, int l, tw_edit_range above, tw_edit_range range) {
    lane_state *lane = &state->lanes[l];
    int32_t bottom = lane->top + 32 * state->kernel->words;
    for (int32_t chunk = above.first; chunk < range.first; chunk++)
        lane->corner +=
            tw_popcount(state->edges[chunk].plus[l]) - tw_popcount(state->edges[chunk].minus[l]);
    lane->corner += bottom - TW_MAX(lane->top, 0);
    lane->top = bottom;
}

/* Returns false if the call is cancelled. */
static bool run_pass(group_state *state) {
    const tw_edit_kernel *kernel = state->kernel;
    const int planes = kernel->alphabet.planes;
    const int32_t height = 32 * kernel->words;
    const int32_t strips_per_pruning = PRUNING_ROWS / height;
    int32_t unreported = 0;
    tw_edit_range above = {0, 0};
    tw_edit_range range;
    for (int32_t strip = 0; next_range(state, height, &range); strip++, above = range) {
        tw_edit_places tops = state->group.strings[TW_EDIT_PATTERNS].lengths;
        for (int l = 0; l < state->group.count; l++) {
            if (state->lanes[l].running) {
                tops[l] = state->lanes[l].top;
                enter_strip(state, l, above, range);
            }
        }
        tw_edit_load_group_rows(kernel, &state->group, NULL, tops, state->strip);
        tw_edit_rewind(kernel, state->strip, tw_splat(~0U));
        for (int32_t chunk = above.end; chunk < range.end; chunk++)
            state->edges[chunk] =
                (tw_edit_edge){.plus = tw_splat(tw_edit_open_edge(kernel, strip))};
        tw_edit_tile *tile = strip ? kernel->tile : kernel->top_tile;
        for (int32_t chunk = range.first; chunk < range.end; chunk++)
            tile(state->strip, state->text + (size_t)chunk * planes, planes, WIDTH,
                 &state->edges[chunk]);

        for (int l = 0; l < state->group.count; l++) {
            const lane_state *lane = &state->lanes[l];
            if (lane->running && lane->top == state->group.pairs[l].m)
                read_result(state, l, range);
            else if (lane->running && (strip + 1) % strips_per_pruning == 0)
                prune(state, l, range);
        }
        if ((unreported += range.end - range.first) >= TW_EDIT_REPORT_CHUNKS) {
            unreported = 0;
            if (!tw_edit_report(kernel, state->group.first_slot, state->group.count,
                                (double)strip * height / kernel->problem->max_rows))
                return false;
        }
    }
    return true;
}

/* A pass costs as much as its widest band, however few lanes need that width. The strips kernel
 * shares a band among all lanes, but pays for their skew. Gives up the lanes that are cheaper
 * there. */
static void give_up_wide_lanes(group_state *state) {
    const int32_t vector_overhead = 32 * state->kernel->words + 2 * WIDTH;
    const int32_t strips_overhead = 32 * TW_EDIT_LEFTOVER_WORDS + 3 * WIDTH;
    int32_t widths[TW_LANES] = {0};
    for (int l = 0; l < state->group.count; l++) {
        const lane_state *lane = &state->lanes[l];
        if (lane->undecided)
            widths[l] = (int32_t)TW_MIN((int64_t)lane->band.high - lane->band.low + 1,
                                        state->group.pairs[l].n);
    }
    int32_t best_width = 0;
    int64_t best_cost = INT64_MAX;
    for (int candidate = -1; candidate < TW_LANES; candidate++) {
        int32_t width = candidate < 0 ? 0 : widths[candidate];
        int64_t cost = width ? width + vector_overhead : 0;
        for (int l = 0; l < TW_LANES; l++)
            cost += widths[l] > width ? widths[l] / TW_LANES + strips_overhead : 0;
        if (cost < best_cost) {
            best_cost = cost;
            best_width = width;
        }
    }
    for (int l = 0; l < TW_LANES; l++)
        state->lanes[l].undecided &= widths[l] <= best_width;
}

/* Sends the undecided lanes back to the top. Returns false if there are none. */
static bool start_pass(group_state *state) {
    for (int l = 0; l < state->group.count; l++) {
        lane_state *lane = &state->lanes[l];
        const tw_edit_pair *pair = &state->group.pairs[l];
        lane->band = tw_edit_band_of(&state->kernel->job, pair, lane->guess.k);
        lane->top = tw_edit_strip_top(pair->m, 32 * state->kernel->words, 0);
        lane->corner = 0;
    }
    /* For fewer pairs, the planner has already weighed the two kernels. */
    if (2 * state->group.count > TW_LANES)
        give_up_wide_lanes(state);
    bool any = false;
    for (int l = 0; l < state->group.count; l++)
        any |= state->lanes[l].running = state->lanes[l].undecided;
    return any;
}

static void enter_group(group_state *state, int64_t number) {
    const tw_edit_kernel *kernel = state->kernel;
    tw_edit_load_group(kernel, number, &state->group);
    for (int l = 0; l < state->group.count; l++) {
        const tw_edit_pair *pair = &state->group.pairs[l];
        /* An infix band that is never pruned has all columns, however low the guess. */
        const bool whole = kernel->job.mode == TW_EDIT_INFIX && pair->m <= PRUNING_ROWS;
        state->lanes[l].guess = tw_edit_first_guess(&kernel->job, pair, whole ? pair->m : WIDTH);
        state->lanes[l].undecided = true;
        if (pair->m == 0)
            decide(state, l, 0, 0);
    }
    tw_u32v *text = state->text;
    for (int32_t column = 0; column < state->group.columns;
         column += WIDTH, text += kernel->alphabet.planes)
        tw_edit_pack_columns(kernel, &state->group, NULL, column, text);
}

static size_t max_chunks(const tw_edit_problem *problem) {
    return TW_CEIL_DIV((size_t)problem->max_columns, WIDTH);
}

static void run_groups(const void *kernel, void *scratch, int64_t first, int64_t end) {
    group_state state = {.kernel = kernel, .strip = scratch};
    state.edges = (tw_edit_edge *)(state.strip + 1);
    state.text = (tw_u32v *)(state.edges + max_chunks(state.kernel->problem));
    for (int64_t number = first; number < end; number++) {
        enter_group(&state, number);
        while (start_pass(&state))
            if (!run_pass(&state))
                return;
    }
}

tw_status TW_SIMD_NAME(tw_edit_run_bands)(tw_context *context, const void *untyped,
                                          const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_edit_kernel kernel =
        tw_edit_kernel_for(context, problem, plan->setting.values[TW_EDIT_WORDS]);
    tw_loop loop =
        tw_planned_loop(plan, TW_CEIL_DIV(problem->pairs, TW_LANES), run_groups, &kernel);
    size_t chunk_bytes = sizeof(tw_edit_edge) + (size_t)problem->alphabet->planes * sizeof(tw_u32v);
    loop.scratch_bytes = sizeof(tw_edit_strip) + max_chunks(problem) * chunk_bytes;
    return tw_edit_run_with_leftovers(context, problem, plan, &loop, &kernel.decided,
                                      TW_SIMD_NAME(tw_edit_run_strips));
}
