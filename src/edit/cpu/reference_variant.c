/* The reference as a variant. It has no set-up, so it wins for a pair of short words. */
#include "core/parallel.h"
#include "edit/problem.h"
#include "edit/reference.h"
#include "edit/variants.h"

static void run_pairs(const void *shared, void *column, int64_t first, int64_t end) {
    const tw_edit_problem *problem = shared;
    const tw_edit_job *job = problem->job;
    for (int64_t slot = first; slot < end; slot++) {
        int64_t index = tw_edit_index(problem, slot);
        tw_edit_pair pair = tw_edit_pair_at(job, index);
        tw_edit_string pattern = {pair.pattern, pair.m, job->symbol_size, job->backward};
        tw_edit_string text = {pair.text, pair.n, job->symbol_size, job->backward};
        tw_edit_match match = tw_edit_reference(pattern, text, job->mode, column);
        tw_edit_store(job, index, &pair, match.distance, match.end);
    }
}

tw_status tw_edit_run_reference(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_edit_problem *problem = untyped;
    tw_loop loop = tw_planned_loop(plan, problem->pairs, run_pairs, problem);
    loop.scratch_bytes = ((size_t)problem->max_rows + 1) * sizeof(int64_t);
    return tw_parallel_for(context, &loop);
}
