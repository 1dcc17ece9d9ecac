#include "formats/types.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

const type_facts *facts_of(tw_type type) {
    static const type_facts facts[] = {
        [TW_INT32] = {"int32", 'i', 4, INT32_MIN, INT32_MAX},
        [TW_UINT32] = {"uint32", 'u', 4, 0, UINT32_MAX},
        [TW_FLOAT32] = {"float32", 'f', 4, -FLT_MAX, FLT_MAX},
        [TW_INT64] = {"int64", 'i', 8, INT64_MIN, INT64_MAX},
        [TW_UINT64] = {"uint64", 'u', 8, 0, UINT64_MAX},
        [TW_FLOAT64] = {"float64", 'f', 8, -DBL_MAX, DBL_MAX},
    };
    return &facts[type];
}

long double number_at(const void *values, tw_type type, int64_t index) {
    switch (type) {
    case TW_INT32:
        return ((const int32_t *)values)[index];
    case TW_UINT32:
        return ((const uint32_t *)values)[index];
    case TW_FLOAT32:
        return ((const float *)values)[index];
    case TW_INT64:
        return ((const int64_t *)values)[index];
    case TW_UINT64:
        return ((const uint64_t *)values)[index];
    default:
        return ((const double *)values)[index];
    }
}

tw_value nearest_value(tw_type type, long double number) {
    if (type == TW_FLOAT32)
        return (tw_value){.float32 = (float)number};
    if (type == TW_FLOAT64)
        return (tw_value){.float64 = (double)number};
    const type_facts *facts = facts_of(type);
    number = number > facts->most ? facts->most : number >= facts->least ? number : facts->least;
    const uint64_t bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    return facts->size == 4 ? (tw_value){.uint32 = (uint32_t)bits} : (tw_value){.uint64 = bits};
}

fit store_number(void *values, tw_type type, int64_t index, long double number) {
    const size_t size = facts_of(type)->size;
    const tw_value value = nearest_value(type, number);
    memcpy((char *)values + (size_t)index * size, &value, size);
    const long double stored = number_at(values, type, index);
    if (stored == number || isnan(stored))
        return FIT_EXACT;
    return is_float(type) && !isinf(stored) ? FIT_ROUNDED : FIT_NONE;
}
