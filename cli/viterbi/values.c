#include "viterbi/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/numeral.h"

array_shape shape_of_npy(const npy_header *header, const char *name) {
    if (header->axes < 1 || header->axes > MOST_AXES)
        fail("%s: has %d axes, and must have from 1 to %d", name, header->axes, MOST_AXES);
    array_shape shape = {.axes = header->axes};
    memcpy(shape.lengths, header->shape, (size_t)shape.axes * sizeof *shape.lengths);
    for (int axis = 0; axis < shape.axes; axis++)
        if (!shape.lengths[axis])
            fail("%s: is empty: its shape is %s", name, spell_shape(shape).text);
    return shape;
}

phrase spell_shape(array_shape shape) {
    phrase made = {""};
    for (int axis = 0, end = 0; axis < shape.axes; axis++)
        end += sprintf(made.text + end, "%s%" PRId64, axis ? " x " : "", shape.lengths[axis]);
    return made;
}

phrase spell_place(array_shape shape, int64_t item) {
    int64_t place[MOST_AXES];
    for (int axis = shape.axes - 1; axis >= 0; item /= shape.lengths[axis--])
        place[axis] = item % shape.lengths[axis];
    phrase made = {""};
    for (int axis = 0, end = 0; axis < shape.axes; axis++)
        end += sprintf(made.text + end, "[%" PRId64 "]", place[axis]);
    return made;
}

const char *fault_of(quantity kind, double number) {
    if (isnan(number))
        return "NaN is not allowed";
    if (kind == SCORE)
        return number < TW_MAX_SCORE ? NULL : "a score must be below 1e9";
    if (kind == VARIANCE)
        return number >= 1e-300 && number <= 1e300 ? NULL
                                                   : "a variance must be from 1e-300 to 1e300";
    if (kind == PROBABILITY && number < 0)
        return "a probability cannot be negative; for log scores, use --log";
    return isinf(number) ? "it must be finite" : NULL;
}

void check_values(const numbers *all, int64_t first, const char *array, array_shape shape,
                  quantity kind) {
    for (int64_t i = 0; i < all->count; i++) {
        const double number = all->type == TW_FLOAT32 ? ((const float *)all->values)[i]
                                                      : ((const double *)all->values)[i];
        const char *fault = fault_of(kind, number);
        if (fault)
            fail("%s: %s%s is %s: %s", all->source, array, spell_place(shape, first + i).text,
                 spell_double(number).text, fault);
    }
}
