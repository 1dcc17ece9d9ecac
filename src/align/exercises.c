#include "edit/exercises.h"
#include "align/variants.h"

static tw_status draw(tw_exercise *exercise) {
    exercise->memory = TW_MEMORY_HOST; /* where alignments are prepared */
    return tw_draw_batch(exercise, tw_draw_work(exercise, 100, 3e9, 2e10), 4e6, false);
}

static tw_status run(const tw_exercise *exercise) {
    const tw_drawn_batch *batch = exercise->arguments;
    tw_strings cigars;
    return tw_align(exercise->context, exercise->memory, &batch->queries, &batch->targets,
                    &batch->options, &batch->results, &cigars);
}

const tw_exercises tw_align_exercises = {draw, run};
