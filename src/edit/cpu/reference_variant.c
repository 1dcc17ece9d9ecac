/* The reference as a variant. It has no set-up, so it wins for a pair of short words. */
#include "core/parallel.h"
#include "edit/problem.h"
#include "edit/reference.h"
#include "edit/variants.h"

static size_t column_bytes(const tw_edit_problem *problem) {
    return TW_EDIT_REFERENCE_COLUMNS * ((size_t)problem->max_rows + 1) * sizeof(int64_t);
}

static void run_pairs(const void *shared, void *columns, int64_t first, int64_t end) {
    const tw_edit_problem *problem = shared;
    const tw_edit_job *job = problem->job;
    const tw_edit_rule rule = {job->mode, job->swaps, job->iupac};
    tw_edit_match *last_row =
        job->margins ? (void *)((char *)columns + column_bytes(problem)) : NULL;
    for (int64_t slot = first; slot < end; slot++) {
        int64_t index = tw_edit_index(problem, slot);
        tw_edit_pair pair = tw_edit_pair_at(job, index);
        tw_edit_string pattern = {pair.pattern, pair.m, job->symbol_size, job->backward};
        tw_edit_string text = {pair.text, pair.n, job->symbol_size, job->backward};
        tw_edit_match match = tw_edit_reference(pattern, text, rule, columns, last_row);
        for (int32_t column = 0; last_row && pair.m && column <= pair.n; column++)
            tw_edit_note_score(job, &job->spans[index], column, last_row[column].distance);
        tw_edit_store(job, index, &pair, match.distance, match.end);
    }
}

tw_status tw_edit_run_reference(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_loop loop = tw_planned_loop(plan, problem->pairs, run_pairs, problem);
    loop.scratch_bytes = column_bytes(problem);
    if (problem->job->margins)
        loop.scratch_bytes += ((size_t)problem->max_columns + 1) * sizeof(tw_edit_match);
    return tw_parallel_for(context, &loop);
}
