/* The reference of edit distance on every pair, without a filter. */
#include <math.h>

#include "edit/reference.h"
#include "search/tray.h"
#include "search/variants.h"

static size_t column_bytes(const tw_search_problem *problem) {
    return TW_EDIT_REFERENCE_COLUMNS * ((size_t)problem->max_rows + 1) * sizeof(int64_t);
}

static void run_pairs(const void *shared, void *columns, int64_t first, int64_t end) {
    const tw_search_problem *problem = shared;
    const tw_search_job *job = problem->job;
    const tw_search_sink *sink = &job->sink;
    const tw_edit_job *host = &job->corpus.host;
    const tw_edit_rule rule = {sink->mode, host->swaps, host->iupac};
    const int32_t size = host->symbol_size;
    tw_edit_match *ends =
        tw_search_lists_ends(sink) ? (void *)((char *)columns + column_bytes(problem)) : NULL;
    tw_search_tray tray;
    tray.count = 0;
    for (int64_t pair = first; pair < end && !tw_search_overflows(&sink->hits); pair++) {
        const tw_search_pattern *pattern = &problem->patterns[pair / job->targets.count];
        const int64_t target = pair % job->targets.count;
        const tw_edit_string query = {host->queries + pattern->symbols * size, pattern->m, size,
                                      false};
        const tw_edit_string text = {host->targets + tw_side_place(&job->targets, target) * size,
                                     tw_side_length(&job->targets, target), size, false};
        const tw_edit_match match = tw_edit_reference(query, text, rule, columns, ends);
        if (!ends)
            tw_search_report(sink, &tray, pattern, target, 0, match.distance);
        for (int32_t column = 0; ends && column <= text.length; column++)
            tw_search_report(sink, &tray, pattern, target, column, ends[column].distance);
    }
    tw_search_flush(&sink->hits, &tray);
}

tw_status tw_search_run_reference(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_search_problem *problem = untyped;
    const tw_search_job *job = problem->job;
    tw_loop loop = tw_planned_loop(plan, problem->count * job->targets.count, run_pairs, problem);
    loop.scratch_bytes = column_bytes(problem);
    if (tw_search_lists_ends(&job->sink))
        loop.scratch_bytes += ((size_t)job->targets.longest + 1) * sizeof(tw_edit_match);
    return tw_parallel_for(context, &loop);
}

tw_cost tw_search_predict_reference(const tw_machine *machine, tw_isa isa, const void *untyped,
                                    const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_search_problem *problem = untyped;
    const tw_edit_side *targets = &problem->job->targets;
    const double per_column = TW_FIT(12.6) * (problem->rows + TW_FIT(0.425)) +
                              (tw_search_lists_ends(&problem->job->sink) ? TW_FIT(17.5) : 0);
    const double cycles =
        TW_FIT(27.9) * (double)targets->count + per_column * (double)targets->total;
    return tw_share_among_threads(
        &machine->cpu, (TW_FIT(260.0) + cycles * (double)problem->count) / machine->cpu.hertz,
        (double)problem->count * (double)targets->count);
}
