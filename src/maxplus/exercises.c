#include "primitive/exercises.h"

#include <inttypes.h>
#include <math.h>

#include "maxplus/variants.h"

static tw_status draw(tw_exercise *exercise) {
    static const tw_type types[] = {TW_INT32, TW_INT32, TW_FLOAT32, TW_FLOAT64};
    tw_maxplus_job *job;
    TW_TRY(tw_exercise_host(exercise, sizeof *job, &job));
    exercise->arguments = job;
    const double sums = tw_draw_work(exercise, 100, 2e9, 4e10);
    const double side = cbrt(sums);
    job->type = TW_DRAW_FROM(exercise, types);
    job->rows = tw_draw_between(exercise, fmax(sums / 2e7, pow(side, 0.3)), 2.5 * side);
    const double square = sqrt(sums / (double)job->rows);
    job->columns = tw_draw_between(exercise, square / 2, 2 * square);
    job->depth = llround(square * square / (double)job->columns);
    if (side > 100 && tw_draw_chance(exercise, 0.5)) { /* as models' sizes often are */
        job->columns = TW_CEIL_DIV(job->columns, 8) * 8;
        job->depth = TW_CEIL_DIV(job->depth, 8) * 8;
    }
    tw_append(exercise->description, sizeof exercise->description,
              "%s rows=%" PRId64 " columns=%" PRId64 " depth=%" PRId64, tw_type_name(job->type),
              job->rows, job->columns, job->depth);
    TW_TRY(tw_draw_numbers(exercise, job->type, job->rows * job->depth, &job->a));
    TW_TRY(tw_draw_numbers(exercise, job->type, job->depth * job->columns, &job->b));
    return tw_exercise_output(
        exercise, (size_t)(job->rows * job->columns * tw_type_size(job->type)), &job->c);
}

static tw_status run(const tw_exercise *exercise) {
    const tw_maxplus_job *job = exercise->arguments;
    return tw_max_plus(exercise->context, exercise->memory, job->type, job->rows, job->columns,
                       job->depth, job->a, job->b, job->c);
}

const tw_exercises tw_maxplus_exercises = {draw, run};
