#include "primitive/exercises.h"

#include <inttypes.h>

#include "primitive/values.h"

const char *tw_type_name(tw_type type) {
    static const char *const names[] = {"int32", "uint32", "float32", "int64", "uint64", "float64"};
    return names[type];
}

static tw_value number_at(tw_type type, uint64_t seed, int64_t index) {
    uint64_t random = seed + (uint64_t)index;
    return tw_is_float(type) ? tw_from_double(type, 2 * tw_random_fraction(&random) - 1)
                             : (tw_value){tw_random(&random)};
}

tw_status tw_draw_numbers(tw_exercise *exercise, tw_type type, int64_t count,
                          const void **numbers) {
    const int size = tw_type_size(type);
    void *host;
    TW_TRY(tw_exercise_host(exercise, (size_t)(count * size), &host));
    tw_random(&exercise->random);
#pragma omp parallel for num_threads(tw_loop_threads(exercise->context, 8 * (double)count))
    for (int64_t i = 0; i < count; i++)
        tw_set_value(host, size, i, number_at(type, exercise->random, i));
    *numbers = host;
    return tw_exercise_place(exercise, (size_t)(count * size), numbers);
}

static tw_status draw_segments(tw_exercise *exercise, tw_drawn_array *array) {
    const int64_t mean = tw_draw_between(exercise, 8, TW_MIN((double)array->count / 4, 1e5));
    const int64_t spread = tw_draw_chance(exercise, 0.5) ? mean / 2 : 0;
    int64_t *offsets;
    TW_TRY(tw_exercise_host(exercise, (size_t)(2 * array->count / mean + 3) * sizeof *offsets,
                            &offsets));
    int64_t count = 0;
    for (; offsets[count] < array->count; count++) {
        const int64_t length =
            mean - spread + tw_random_below(&exercise->random, 2 * (int)spread + 1);
        offsets[count + 1] = TW_MIN(offsets[count] + length, array->count);
    }
    array->segments = (tw_segments){offsets, count};
    tw_append(exercise->description, sizeof exercise->description, " segments=%" PRId64, count);
    return tw_exercise_place(exercise, (size_t)(count + 1) * sizeof *offsets,
                             &array->segments.offsets);
}

tw_status tw_draw_array(tw_exercise *exercise, double count, double chance_of_segments,
                        tw_drawn_array *array) {
    *array = (tw_drawn_array){.type = (tw_type)tw_random_below(&exercise->random, TW_FLOAT64 + 1),
                              .count = llround(count)};
    tw_append(exercise->description, sizeof exercise->description, "%s count=%" PRId64,
              tw_type_name(array->type), array->count);
    TW_TRY(tw_draw_numbers(exercise, array->type, array->count, &array->input));
    TW_TRY(tw_exercise_output(exercise, (size_t)(array->count * tw_type_size(array->type)),
                              &array->output));
    return tw_draw_chance(exercise, chance_of_segments) ? draw_segments(exercise, array) : TW_OK;
}
