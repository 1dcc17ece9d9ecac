/* Random arrays for the exercises of the operations on numbers. */
#ifndef TW_PRIMITIVE_EXERCISES_H
#define TW_PRIMITIVE_EXERCISES_H

#include "core/text.h"
#include "primitive/types.h"
#include "tune/exercise.h"

const char *tw_type_name(tw_type type);

/* In the exercise's memory. Floats lie from -1 to 1, and integers have all their bits drawn. */
tw_status tw_draw_numbers(tw_exercise *exercise, tw_type type, int64_t count, const void **numbers);

typedef struct tw_drawn_array {
    tw_type type;
    int64_t count;
    const void *input;
    void *output; /* as large */
    tw_segments segments;
} tw_drawn_array;

/* Also describes the exercise so far. */
tw_status tw_draw_array(tw_exercise *exercise, double count, double chance_of_segments,
                        tw_drawn_array *array);

#endif
