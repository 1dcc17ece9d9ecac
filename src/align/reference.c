/* The definition of an alignment: fill the whole matrix, and trace it back from the end. */
#include <stdlib.h>

#include "align/cigar.h"
#include "align/leaf.h"

/* `scores` has room for (m + 1) x (n + 1). */
static void trace(const tw_edit_job *job, const tw_align_task *task, int32_t *scores,
                  uint32_t *all_edits) {
    const int64_t width = task->n + 1;
    for (int32_t i = 0; i <= task->m; i++) {
        for (int32_t j = 0; j <= task->n; j++) {
            int32_t *cell = scores + i * width + j;
            *cell = i + j;
            if (i && j) {
                const int32_t diagonal =
                    cell[-width - 1] + !tw_align_matches(job, task, i - 1, j - 1);
                *cell = TW_MIN(diagonal, TW_MIN(cell[-width], cell[-1]) + 1);
            }
        }
    }
    uint32_t *edits = all_edits + task->first_edit;
    for (int32_t i = task->m, j = task->n; scores[i * width + j];) {
        const int32_t *cell = scores + i * width + j;
        if (i && cell[-width] < *cell) {
            edits[*cell - 1] = tw_align_edit(task, --i, TW_ALIGN_I);
        } else if (i && j &&
                   (cell[-width - 1] < *cell || tw_align_matches(job, task, i - 1, j - 1))) {
            i--, j--;
            if (cell[-width - 1] < *cell)
                edits[*cell - 1] = tw_align_edit(task, i, TW_ALIGN_X);
        } else {
            edits[*cell - 1] = tw_align_edit(task, i, TW_ALIGN_D);
            j--;
        }
    }
}

char *tw_align_reference_cigar(const tw_edit_job *job, const tw_align_task *task) {
    int32_t *scores = malloc(((size_t)task->m + 1) * ((size_t)task->n + 1) * sizeof *scores);
    uint32_t *edits = calloc((size_t)task->m + (size_t)task->n + 1, sizeof *edits);
    char *cigar = NULL;
    if (scores && edits) {
        trace(job, task, scores, edits);
        if ((cigar = calloc((size_t)tw_align_spell(task, edits, NULL) + 1, 1)))
            tw_align_spell(task, edits, cigar);
    }
    free(scores);
    free(edits);
    return cigar;
}

static void run_tasks(const void *shared, void *scores, int64_t first, int64_t end) {
    const tw_align_problem *problem = shared;
    for (int64_t i = first; i < end; i++)
        trace(&problem->corpus->host, &problem->tasks[i], scores, problem->edits);
}

tw_status tw_align_run_reference(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_align_problem *problem = untyped;
    tw_loop loop = tw_planned_loop(plan, problem->count, run_tasks, problem);
    loop.scratch_bytes =
        ((size_t)problem->max_rows + 1) * ((size_t)problem->max_columns + 1) * sizeof(int32_t);
    return tw_parallel_for(context, &loop);
}
