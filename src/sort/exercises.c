#include "primitive/exercises.h"
#include "sort/variants.h"

typedef struct {
    tw_drawn_array array;
    size_t value_size;
    const void *values; /* NULL for indices */
    void *sorted_values;
} arguments;

static tw_status draw(tw_exercise *exercise) {
    static const size_t value_sizes[] = {0, 0, 0, 4, 8};
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    TW_TRY(tw_draw_array(exercise, tw_draw_work(exercise, 30, 1e7, 5e7), 0.25, &a->array));
    if (!(a->value_size = TW_DRAW_FROM(exercise, value_sizes)))
        return TW_OK;
    if (a->value_size == 4)
        TW_TRY(tw_draw_numbers(exercise, TW_UINT32, a->array.count, &a->values));
    tw_append(exercise->description, sizeof exercise->description,
              a->values ? " values" : " indices");
    return tw_exercise_output(exercise, (size_t)a->array.count * a->value_size, &a->sorted_values);
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    const tw_drawn_array *keys = &a->array;
    tw_context *context = exercise->context;
    tw_sort_options options = TW_SORT_OPTIONS_INIT;
    options.segments = keys->segments;
    if (a->values)
        return tw_sort_pairs(context, exercise->memory, keys->type, keys->count, keys->input,
                             keys->output, a->value_size, a->values, a->sorted_values, &options);
    if (a->value_size)
        return tw_sort_indices(context, exercise->memory, keys->type, keys->count, keys->input,
                               NULL, a->sorted_values, &options);
    return tw_sort(context, exercise->memory, keys->type, keys->count, keys->input, keys->output,
                   &options);
}

const tw_exercises tw_sort_exercises = {draw, run};
