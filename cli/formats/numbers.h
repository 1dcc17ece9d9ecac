/* A file of numbers: text or .npy. */
#ifndef CLI_FORMATS_NUMBERS_H
#define CLI_FORMATS_NUMBERS_H

#include "formats/types.h"

typedef struct {
    bool typed; /* or else the file decides */
    tw_type type;
    bool decimal_comma;
} numbers_options;

/* Fails with the file, the line or index, and the cause. */
numbers read_numbers(const char *path, const numbers_options *options);

/* Writes .npy if the name ends so, and otherwise text. `path` is NULL for standard output. */
void write_numbers(const char *path, tw_type type, int64_t count, const void *values);

#endif
