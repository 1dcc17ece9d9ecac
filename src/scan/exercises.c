#include "primitive/exercises.h"
#include "scan/variants.h"

typedef struct {
    tw_drawn_array array;
    tw_scan_options options;
} arguments;

static tw_status draw(tw_exercise *exercise) {
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    TW_TRY(tw_draw_array(exercise, tw_draw_work(exercise, 30, 4e7, 1e8), 0.25, &a->array));
    a->options = (tw_scan_options)TW_SCAN_OPTIONS_INIT;
    a->options.segments = a->array.segments;
    a->options.op = tw_draw_chance(exercise, 0.25) ? TW_SCAN_MAX : TW_SCAN_SUM;
    tw_append(exercise->description, sizeof exercise->description,
              a->options.op == TW_SCAN_MAX ? " max" : " sum");
    return TW_OK;
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    return tw_scan(exercise->context, exercise->memory, a->array.type, a->array.count,
                   a->array.input, a->array.output, &a->options);
}

const tw_exercises tw_scan_exercises = {draw, run};
