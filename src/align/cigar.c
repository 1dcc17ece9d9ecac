#include "align/cigar.h"

#include <stdlib.h>

tw_align_problem tw_align_describe(const tw_edit_corpus *corpus, tw_align_task *tasks,
                                   int64_t count) {
    tw_align_problem problem = {.corpus = corpus, .tasks = tasks, .count = count};
    for (tw_align_task *task = tasks; task < tasks + count; task++) {
        task->first_edit = problem.edit_count;
        problem.edit_count += task->distance;
        problem.rows += task->m;
        problem.row_edits += (double)task->m * task->distance;
        problem.max_rows = TW_MAX(problem.max_rows, task->m);
        problem.max_columns = TW_MAX(problem.max_columns, task->n);
        problem.max_distance = TW_MAX(problem.max_distance, task->distance);
    }
    return problem;
}

/* Returns the length of the text after a run, which may be empty. */
static int64_t add_run(char *text, int64_t length, uint32_t run, char kind) {
    if (!run)
        return length;
    for (uint32_t rest = run; rest; rest /= 10)
        length++;
    if (text) {
        text[length] = kind;
        for (char *digit = text + length; run; run /= 10)
            *--digit = (char)('0' + run % 10);
    }
    return length + 1;
}

int64_t tw_align_spell(const tw_align_task *task, const uint32_t *all_edits, char *text) {
    const uint32_t *edits = all_edits + task->first_edit;
    int64_t length = 0;
    uint32_t row = 0;
    for (int32_t i = 0; i < task->distance;) {
        const uint32_t edit = edits[i];
        const uint32_t step = edit % 4 != TW_ALIGN_D;
        uint32_t run = 1;
        while (++i < task->distance && edits[i] == edit + 4 * step * run)
            run++;
        length = add_run(text, length, edit / 4 - row, '=');
        length = add_run(text, length, run, "XID"[edit % 4]);
        row = edit / 4 + step * run;
    }
    return add_run(text, length, (uint32_t)task->m - row, '=');
}

static int spelling_threads(tw_context *context, const tw_align_problem *problem) {
    const double cycles = 20 * (double)(problem->count + problem->edit_count);
    return problem->count > 1 ? tw_loop_threads(context, cycles) : 1;
}

tw_status tw_align_spell_all(tw_context *context, const tw_align_problem *problem,
                             tw_strings *cigars) {
    int64_t *offsets = malloc((size_t)(problem->count + 1) * sizeof *offsets);
    *cigars = (tw_strings){NULL, offsets, problem->count};
    if (!offsets)
        return TW_OUT_OF_MEMORY(context);
    offsets[0] = 0;
#pragma omp parallel for num_threads(spelling_threads(context, problem))
    for (int64_t i = 0; i < problem->count; i++)
        offsets[i + 1] = tw_align_spell(&problem->tasks[i], problem->edits, NULL);
    for (int64_t i = 0; i < problem->count; i++)
        offsets[i + 1] += offsets[i];
    char *text = malloc((size_t)offsets[problem->count] + 1);
    if (!(cigars->symbols = text))
        return TW_OUT_OF_MEMORY(context);
#pragma omp parallel for num_threads(spelling_threads(context, problem))
    for (int64_t i = 0; i < problem->count; i++)
        tw_align_spell(&problem->tasks[i], problem->edits, text + offsets[i]);
    return TW_OK;
}

tw_status tw_align_cigars(const tw_align_problem *described, double share, tw_strings *cigars) {
    tw_align_problem problem = *described;
    tw_workshop *workshop = problem.corpus->workshop;
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    *cigars = (tw_strings){0};
    TW_TRY(
        tw_take_host(workshop, (size_t)problem.edit_count * sizeof *problem.edits, &problem.edits));
    TW_TRY(tw_run_parts(workshop->context, &(tw_parts){&tw_align_operation, 1, &problem, 0},
                        workshop->device, share));
    TW_TRY(tw_align_spell_all(workshop->context, &problem, cigars));
    tw_release_since(workshop, mark);
    return TW_OK;
}
