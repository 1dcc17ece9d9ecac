/* Single values of any type, for the references and their tests. Nothing here is fast. */
#ifndef TW_PRIMITIVE_VALUES_H
#define TW_PRIMITIVE_VALUES_H

#include <math.h>
#include <string.h>

#include "primitive/types.h"

static inline tw_value tw_get_value(const void *array, int size, int64_t index) {
    tw_value value = {0};
    memcpy(&value, (const char *)array + index * size, size == 4 ? 4 : 8);
    return value;
}

static inline void tw_set_value(void *array, int size, int64_t index, tw_value value) {
    memcpy((char *)array + index * size, &value, size == 4 ? 4 : 8);
}

static inline double tw_to_double(tw_type type, tw_value value) {
    return type == TW_FLOAT32 ? value.float32 : value.float64;
}

static inline tw_value tw_from_double(tw_type type, double number) {
    tw_value value = {0};
    if (type == TW_FLOAT32)
        value.float32 = (float)number;
    else
        value.float64 = number;
    return value;
}

static inline bool tw_is_nan(tw_type type, tw_value value) {
    return tw_is_float(type) && isnan(tw_to_double(type, value));
}

static inline bool tw_less(tw_type type, tw_value a, tw_value b) {
    switch (type) {
    case TW_INT32:
        return a.int32 < b.int32;
    case TW_UINT32:
        return a.uint32 < b.uint32;
    case TW_INT64:
        return a.int64 < b.int64;
    case TW_UINT64:
        return a.uint64 < b.uint64;
    default:
        return tw_to_double(type, a) < tw_to_double(type, b);
    }
}

/* The highest value of a type or the lowest. For floats it is an infinity. */
static inline tw_value tw_extreme(tw_type type, bool highest) {
    if (tw_is_float(type))
        return tw_from_double(type, highest ? INFINITY : -INFINITY);
    return (tw_value){tw_order_of(type, highest).flip}; /* the value of rank 0 */
}

#endif
