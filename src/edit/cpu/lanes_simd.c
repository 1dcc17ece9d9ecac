/* Short patterns: a lane owns a pair, with all its rows in one strip. The text streams through, so
 * it may have any length. The pairs of a class have the same number of words, so only the first
 * word has padding. */
#include "edit/band.h"
#include "edit/cpu/group.h"
#include "edit/last_row.h"
#include "edit/variants.h"

enum { WIDTH = TW_EDIT_TILE_COLUMNS };

static void run_group(const tw_edit_kernel *kernel, tw_edit_strip *strip,
                      const tw_edit_group *group, const tw_edit_group *next) {
    const tw_edit_mode mode = kernel->job.mode;
    const tw_edit_pair *pairs = group->pairs;
    const int lanes = group->count;
    tw_edit_last_row rows[TW_LANES];
    for (int lane = 0; lane < lanes; lane++)
        rows[lane] = tw_edit_row_from(0, pairs[lane].m);
    tw_edit_load_group_rows(kernel, group, next,
                            group->strings[TW_EDIT_PATTERNS].lengths - 32 * kernel->words, strip);
    tw_edit_rewind(kernel, strip, tw_splat(~0U));

    tw_u32v *text = (tw_u32v *)(strip + 1);
    for (int32_t column = 0; column < group->columns; column += WIDTH) {
        tw_edit_pack_columns(kernel, group, next, column, text);
        tw_edit_edge edge = {.plus = tw_splat(tw_edit_open_edge(kernel, 0))};
        kernel->tile(strip, text, kernel->alphabet.planes, TW_MIN(WIDTH, group->columns - column),
                     &edge);
        for (int lane = 0; lane < lanes; lane++)
            if (column < pairs[lane].n)
                tw_edit_read_row(&kernel->job, group->indexes[lane], &rows[lane], edge.plus[lane],
                                 edge.minus[lane], TW_MIN(WIDTH, pairs[lane].n - column));
        if (!tw_edit_report_column(kernel, group, column))
            return;
    }

    for (int lane = 0; lane < lanes; lane++)
        tw_edit_store(&kernel->job, group->indexes[lane], &pairs[lane],
                      tw_edit_row_distance(&rows[lane], mode, pairs[lane].n),
                      rows[lane].best_column);
}

static void run_groups(const void *kernel, void *strip, int64_t first, int64_t end) {
    tw_edit_group groups[2];
    tw_edit_load_group(kernel, first, &groups[first & 1]);
    for (int64_t number = first; number < end; number++) {
        tw_edit_load_group(kernel, number + 1, &groups[~number & 1]);
        run_group(kernel, strip, &groups[number & 1], &groups[~number & 1]);
    }
}

tw_status TW_SIMD_NAME(tw_edit_run_lanes)(tw_context *context, const void *untyped,
                                          const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_edit_kernel kernel =
        tw_edit_kernel_for(context, problem, tw_edit_strip_count(problem->max_rows, 32));
    tw_loop loop =
        tw_planned_loop(plan, TW_CEIL_DIV(problem->pairs, TW_LANES), run_groups, &kernel);
    loop.scratch_bytes = sizeof(tw_edit_strip) + TW_EDIT_MAX_PLANES * sizeof(tw_u32v);
    return tw_parallel_for(context, &loop);
}
