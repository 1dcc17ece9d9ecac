/* The library's types of number, as the commands name and hold them. Between types a number travels
 * as a long double, which holds every value of each exactly. */
#ifndef CLI_FORMATS_TYPES_H
#define CLI_FORMATS_TYPES_H

#include <stdbool.h>

#include "truewarp.h"

#define TYPE_NAMES "int32|uint32|float32|int64|uint64|float64"

typedef struct {
    const char *name;
    char kind; /* NumPy's letter: i, u or f */
    size_t size;
    long double least, most; /* finite */
} type_facts;

const type_facts *facts_of(tw_type type);

static inline bool is_float(tw_type type) {
    return type == TW_FLOAT32 || type == TW_FLOAT64;
}

long double number_at(const void *values, tw_type type, int64_t index);

/* Rounds to the nearest float, or cuts to an integer and clamps it. */
tw_value nearest_value(tw_type type, long double number);

typedef enum { FIT_EXACT, FIT_ROUNDED, FIT_NONE } fit;

/* Stores the nearest value. Only floats may round, and not to an infinity. */
fit store_number(void *values, tw_type type, int64_t index, long double number);

typedef struct {
    const char *source; /* for messages */
    tw_type type;
    int64_t count;
    void *values; /* never NULL; the caller frees them */
} numbers;

#endif
