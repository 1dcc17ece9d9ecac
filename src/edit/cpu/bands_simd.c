/* Many long pairs: a lane owns a pair. The lanes go down their matrices together, strip by strip,
 * and each strip covers the chunks that any lane's band crosses. One row of edges is kept, and each
 * strip overwrites it. Pairs whose guess at the distance was too low go round again, and those
 * whose band would hold the others back are left to the strips kernel. */
#include "edit/cpu/kernel.h"
#include "edit/cpu/leftovers.h"
#include "edit/cpu/pruning.h"
#include "edit/last_row.h"
#include "edit/variants.h"

enum { WIDTH = TW_EDIT_TILE_COLUMNS };

typedef struct {
    tw_edit_pair pair;
    int64_t index;
    tw_edit_guess guess;
    tw_edit_band band;
    int32_t top;    /* of the current strip */
    int32_t corner; /* the score at the left end of the last strip's last row */
    bool undecided;
    bool running; /* in this pass */
} lane_state;

typedef struct {
    tw_edit_kernel kernel;
    bool *decided; /* by slot */
} shared_state;

typedef struct {
    const tw_edit_kernel *kernel;
    bool *decided;
    int64_t first_slot;
    int count;
    lane_state lanes[TW_LANES];
    tw_edit_strip *strip;
    tw_edit_edge *edges; /* one for each chunk */
    tw_u32v *text;       /* the planes of each chunk */
} group_state;

static void decide(const group_state *group, lane_state *lane, int32_t distance, int32_t end) {
    tw_edit_store(&group->kernel->job, lane->index, &lane->pair, distance, end);
    group->decided[group->first_slot + (lane - group->lanes)] = true;
    lane->undecided = false;
}

static void read_result(group_state *group, int l, tw_edit_range range) {
    lane_state *lane = &group->lanes[l];
    tw_edit_mode mode = group->kernel->job.mode;
    int32_t n = lane->pair.n;
    tw_edit_last_row row = tw_edit_row_from(range.first * WIDTH, lane->corner);
    for (int32_t chunk = range.first; chunk < range.end && row.column < n; chunk++)
        tw_edit_row_advance(&row, mode, group->edges[chunk].plus[l], group->edges[chunk].minus[l],
                            TW_MIN(WIDTH, n - row.column));
    int32_t distance = tw_edit_row_distance(&row, mode, n);
    lane->running = false;
    if (tw_edit_accept(&lane->guess, lane->pair.m, distance))
        decide(group, lane, distance, row.best_column);
}

static void prune(group_state *group, int l, tw_edit_range range) {
    lane_state *lane = &group->lanes[l];
    tw_edit_scout scout = tw_edit_scout_from(group->kernel->job.mode, &lane->pair, lane->guess.k,
                                             lane->top, range.first * WIDTH, lane->corner);
    for (int32_t chunk = range.first; chunk < range.end && scout.column < lane->pair.n; chunk++)
        tw_edit_scout_chunk(&scout, group->edges[chunk].plus[l], group->edges[chunk].minus[l]);
    lane->running = tw_edit_tighten(&lane->band, &scout, lane->top);
    if (!lane->running && !tw_edit_next_guess(&lane->guess, lane->pair.m, lane->top, scout.least))
        decide(group, lane, lane->pair.limit + 1, 0);
}

/* The chunks that the next strip must cover. Returns false if no lane is running. */
static bool next_range(const group_state *group, int32_t height, tw_edit_range *range) {
    *range = (tw_edit_range){INT32_MAX, 0};
    for (int l = 0; l < group->count; l++) {
        const lane_state *lane = &group->lanes[l];
        if (lane->running) {
            tw_edit_range own = tw_edit_chunks(lane->band, lane->top, height, lane->pair.n, WIDTH);
            range->first = TW_MIN(range->first, own.first);
            range->end = TW_MAX(range->end, own.end);
        }
    }
    return range->first != INT32_MAX;
}

static void enter_strip(group_state *group, int l, tw_edit_range above, tw_edit_range range) {
    lane_state *lane = &group->lanes[l];
    int32_t bottom = lane->top + 32 * group->kernel->words;
    for (int32_t chunk = above.first; chunk < range.first; chunk++)
        lane->corner +=
            tw_popcount(group->edges[chunk].plus[l]) - tw_popcount(group->edges[chunk].minus[l]);
    lane->corner += bottom - TW_MAX(lane->top, 0);
    tw_edit_load_rows(group->kernel, group->strip, l, &lane->pair, lane->top);
    lane->top = bottom;
}

/* Returns false if the call is cancelled. */
static bool run_pass(group_state *group) {
    const tw_edit_kernel *kernel = group->kernel;
    const int planes = kernel->alphabet.planes;
    const int32_t height = 32 * kernel->words;
    const int32_t strips_per_pruning = 256 / height; /* scouting is scalar, lane by lane */
    int32_t unreported = 0;
    tw_edit_range above = {0, 0};
    tw_edit_range range;
    for (int32_t strip = 0; next_range(group, height, &range); strip++, above = range) {
        for (int l = 0; l < group->count; l++)
            if (group->lanes[l].running)
                enter_strip(group, l, above, range);
        tw_edit_rewind(kernel, group->strip, tw_splat(~0U));
        for (int32_t chunk = above.end; chunk < range.end; chunk++)
            group->edges[chunk] = (tw_edit_edge){tw_splat(tw_edit_open_edge(kernel, strip)), {0}};
        tw_edit_tile *tile = strip ? kernel->tile : kernel->top_tile;
        for (int32_t chunk = range.first; chunk < range.end; chunk++)
            tile(group->strip, group->text + (size_t)chunk * planes, planes, WIDTH,
                 &group->edges[chunk]);

        for (int l = 0; l < group->count; l++) {
            const lane_state *lane = &group->lanes[l];
            if (lane->running && lane->top == lane->pair.m)
                read_result(group, l, range);
            else if (lane->running && (strip + 1) % strips_per_pruning == 0)
                prune(group, l, range);
        }
        if ((unreported += range.end - range.first) >= TW_EDIT_REPORT_CHUNKS) {
            unreported = 0;
            if (!tw_edit_report(kernel, group->first_slot, group->count,
                                (double)strip * height / kernel->problem->max_rows))
                return false;
        }
    }
    return true;
}

/* A pass costs as much as its widest band, however few lanes need that width. The strips kernel
 * shares a band among all lanes, but pays for their skew. Gives up the lanes that are cheaper
 * there. */
static void give_up_wide_lanes(group_state *group) {
    const int32_t vector_overhead = 32 * group->kernel->words + 2 * WIDTH;
    const int32_t strips_overhead = 32 * TW_EDIT_LEFTOVER_WORDS + 3 * WIDTH;
    int32_t widths[TW_LANES] = {0};
    for (int l = 0; l < group->count; l++) {
        const lane_state *lane = &group->lanes[l];
        if (lane->undecided)
            widths[l] =
                (int32_t)TW_MIN((int64_t)lane->band.high - lane->band.low + 1, lane->pair.n);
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
        group->lanes[l].undecided &= widths[l] <= best_width;
}

/* Sends the undecided lanes back to the top. Returns false if there are none. */
static bool start_pass(group_state *group) {
    for (int l = 0; l < group->count; l++) {
        lane_state *lane = &group->lanes[l];
        lane->band =
            tw_edit_band_for(group->kernel->job.mode, lane->pair.m, lane->pair.n, lane->guess.k);
        lane->top = tw_edit_strip_top(lane->pair.m, 32 * group->kernel->words, 0);
        lane->corner = 0;
    }
    /* For fewer pairs, the planner has already weighed the two kernels. */
    if (2 * group->count > TW_LANES)
        give_up_wide_lanes(group);
    bool any = false;
    for (int l = 0; l < group->count; l++)
        any |= group->lanes[l].running = group->lanes[l].undecided;
    return any;
}

static void load_group(group_state *group) {
    const tw_edit_kernel *kernel = group->kernel;
    for (int l = 0; l < group->count; l++) {
        lane_state *lane = &group->lanes[l];
        lane->index = tw_edit_index(kernel->problem, group->first_slot + l);
        lane->pair = tw_edit_pair_at(&kernel->job, lane->index);
        lane->guess = tw_edit_first_guess(&kernel->job, &lane->pair, WIDTH);
        lane->undecided = true;
        if (lane->pair.m == 0)
            decide(group, lane, 0, 0);
        tw_u32v *text = group->text;
        for (int32_t column = 0; column < lane->pair.n;
             column += WIDTH, text += kernel->alphabet.planes)
            tw_edit_pack(kernel, lane->pair.text, lane->pair.n, column, (uint32_t *)text + l,
                         TW_LANES);
    }
}

static size_t max_chunks(const tw_edit_problem *problem) {
    return TW_CEIL_DIV((size_t)problem->max_columns, WIDTH);
}

static void run_groups(const void *untyped, void *scratch, int64_t first, int64_t end) {
    const shared_state *shared = untyped;
    group_state group = {.kernel = &shared->kernel, .decided = shared->decided, .strip = scratch};
    const tw_edit_problem *problem = group.kernel->problem;
    group.edges = (tw_edit_edge *)(group.strip + 1);
    group.text = (tw_u32v *)(group.edges + max_chunks(problem));
    for (int64_t g = first; g < end; g++) {
        group.first_slot = g * TW_LANES;
        group.count = (int)TW_MIN(TW_LANES, problem->pairs - group.first_slot);
        load_group(&group);
        while (start_pass(&group))
            if (!run_pass(&group))
                return;
    }
}

tw_status TW_SIMD_NAME(tw_edit_run_bands)(tw_context *context, const void *untyped,
                                          const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    shared_state shared = {
        tw_edit_kernel_for(context, problem, plan->setting.values[TW_EDIT_WORDS]), NULL};
    tw_loop loop =
        tw_planned_loop(plan, TW_CEIL_DIV(problem->pairs, TW_LANES), run_groups, &shared);
    size_t chunk_bytes = sizeof(tw_edit_edge) + (size_t)problem->alphabet->planes * sizeof(tw_u32v);
    loop.scratch_bytes = sizeof(tw_edit_strip) + max_chunks(problem) * chunk_bytes;
    return tw_edit_run_with_leftovers(context, problem, plan, &loop, &shared.decided,
                                      TW_SIMD_NAME(tw_edit_run_strips));
}
