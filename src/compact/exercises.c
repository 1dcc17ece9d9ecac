#include "primitive/exercises.h"
#include "compact/variants.h"
#include "primitive/values.h"

typedef struct {
    tw_drawn_array array;
    tw_compact_options options;
    tw_compact_results results;
} arguments;

/* The value that this share of the drawn numbers lie below. */
static tw_value quantile(tw_type type, double share) {
    if (tw_is_float(type))
        return tw_from_double(type, 2 * share - 1);
    const uint64_t rank = (uint64_t)(share * (tw_type_size(type) == 4 ? 0x1p32 : 0x1p64));
    return (tw_value){rank ^ tw_extreme(type, false).uint64};
}

static tw_status draw_mask(tw_exercise *exercise, double share, arguments *a) {
    uint8_t *mask;
    TW_TRY(tw_exercise_host(exercise, (size_t)a->array.count, &mask));
    uint64_t random = tw_random(&exercise->random);
    uint64_t bits = 0;
    for (int64_t i = 0, count = a->array.count; i < count; i++, bits >>= 8) {
        bits = i % 8 ? bits : tw_random(&random);
        mask[i] = (uint8_t)bits < (int)(256 * share);
    }
    a->options.keep = TW_KEEP_MASK;
    a->options.mask = mask;
    return tw_exercise_place(exercise, (size_t)a->array.count, &a->options.mask);
}

static tw_status draw(tw_exercise *exercise) {
    static const double shares[] = {0.1, 0.3, 0.5, 0.5, 0.7, 0.9};
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    *a = (arguments){.options = TW_COMPACT_OPTIONS_INIT, .results = TW_COMPACT_RESULTS_INIT};
    TW_TRY(tw_draw_array(exercise, tw_draw_work(exercise, 30, 4e7, 1e8), 0, &a->array));
    const double share = TW_DRAW_FROM(exercise, shares);
    a->options.keep = TW_KEEP_LESS;
    a->options.value = quantile(a->array.type, share);
    a->options.partition = tw_draw_chance(exercise, 0.15);
    if (tw_draw_chance(exercise, 0.4))
        TW_TRY(draw_mask(exercise, share, a));
    if (tw_draw_chance(exercise, 0.25))
        TW_TRY(tw_exercise_output(exercise, (size_t)a->array.count * sizeof(int64_t),
                                  &a->results.indices));
    else
        a->results.values = a->array.output;
    tw_append(exercise->description, sizeof exercise->description, " kept=%g%s%s%s", share,
              a->options.mask ? " mask" : "", a->results.indices ? " indices" : "",
              a->options.partition ? " partition" : "");
    return tw_exercise_output(exercise, sizeof *a->results.kept, &a->results.kept);
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    return tw_compact(exercise->context, exercise->memory, a->array.type, a->array.count,
                      a->array.input, &a->options, &a->results);
}

const tw_exercises tw_compact_exercises = {draw, run};
