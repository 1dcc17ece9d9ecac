/* Short patterns: a lane owns a pair, with all its rows in one strip. The text streams through, so
 * it may have any length, and no band is needed. */
#include "edit/band.h"
#include "edit/cpu/tile.h"
#include "edit/last_row.h"
#include "edit/variants.h"

static void run_group(const tw_edit_kernel *kernel, tw_edit_strip *strip, int64_t first_slot) {
    const tw_edit_job *job = &kernel->job;
    int lanes = (int)TW_MIN(TW_LANES, kernel->problem->pairs - first_slot);
    tw_edit_pair pairs[TW_LANES];
    tw_edit_last_row rows[TW_LANES];
    int32_t columns = 0;
    for (int lane = 0; lane < lanes; lane++) {
        pairs[lane] = tw_edit_pair_at(job, tw_edit_index(kernel->problem, first_slot + lane));
        rows[lane] = tw_edit_row_from(0, pairs[lane].m);
        columns = TW_MAX(columns, pairs[lane].n);
        tw_edit_load_rows(kernel, strip, lane, &pairs[lane], pairs[lane].m - 32 * kernel->words);
    }
    tw_edit_rewind(kernel, strip, tw_splat(~0U));

    tw_u32v text[TW_EDIT_MAX_PLANES];
    for (int plane = 0; plane < kernel->alphabet.planes; plane++)
        text[plane] = tw_splat(0);
    for (int32_t column = 0, chunk = 1; column < columns; column += TW_EDIT_TILE_COLUMNS, chunk++) {
        for (int lane = 0; lane < lanes; lane++)
            if (column < pairs[lane].n)
                tw_edit_pack(kernel, pairs[lane].text, pairs[lane].n, column, (uint32_t *)text + lane,
                             TW_LANES);
        tw_edit_edge edge = {tw_splat(tw_edit_open_edge(kernel, 0)), tw_splat(0)};
        kernel->tile(strip, text, kernel->alphabet.planes,
                     TW_MIN(TW_EDIT_TILE_COLUMNS, columns - column), &edge);
        for (int lane = 0; lane < lanes; lane++)
            if (column < pairs[lane].n)
                tw_edit_row_advance(&rows[lane], job->mode, edge.plus[lane], edge.minus[lane],
                                    TW_MIN(TW_EDIT_TILE_COLUMNS, pairs[lane].n - column));
        if (chunk % TW_EDIT_REPORT_CHUNKS == 0 &&
            !tw_edit_report(kernel, first_slot, lanes, (double)column / columns))
            return;
    }

    for (int lane = 0; lane < lanes; lane++)
        tw_edit_store(job, tw_edit_index(kernel->problem, first_slot + lane), &pairs[lane],
                      tw_edit_row_distance(&rows[lane], job->mode, pairs[lane].n),
                      rows[lane].best_column);
}

static void run_groups(const void *kernel, void *strip, int64_t first, int64_t end) {
    for (int64_t group = first; group < end; group++)
        run_group(kernel, strip, group * TW_LANES);
}

tw_status TW_SIMD_NAME(tw_edit_run_lanes)(tw_context *context, const void *untyped,
                                          const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_edit_kernel kernel =
        tw_edit_kernel_for(context, problem, tw_edit_strip_count(problem->max_rows, 32));
    tw_loop loop = tw_planned_loop(plan, TW_CEIL_DIV(problem->pairs, TW_LANES), run_groups, &kernel);
    loop.scratch_bytes = sizeof(tw_edit_strip);
    return tw_parallel_for(context, &loop);
}
