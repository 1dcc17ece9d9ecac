/* NumPy's .npy files, versions 1 to 3, that hold booleans, integers or floats. */
#ifndef CLI_FORMATS_NPY_H
#define CLI_FORMATS_NPY_H

#include <stdio.h>

#include "formats/input.h"
#include "formats/npy_header.h"
#include "formats/numbers.h"

#define NPY_MAGIC "\x93NUMPY"

/* Whether a file that has just been opened is .npy. Fails for one that was only meant to be. */
bool is_npy(const input *in);
bool is_named_npy(const char *path);

typedef struct {
    const char *name; /* for messages */
    npy_type type;
    int64_t count;
    char *items; /* of that type, in C order; the caller frees them */
} npy_items;

/* Reads the rest of a source after its header, or fails with `name` and the cause. Memory follows
 * what the file holds, whatever its header claims. */
npy_items npy_read_items(byte_source *source, const char *name, const npy_header *header);
/* The result takes over the memory of the items. */
numbers npy_numbers(npy_items file, const numbers_options *options);

/* All of a source that holds a row or a column. */
numbers npy_read(byte_source *source, const char *name, const numbers_options *options);

/* For an array of one or two axes, whose items the caller then writes in C order. */
void npy_write_header(FILE *file, npy_type type, int axes, const int64_t *shape);
void npy_write(FILE *file, tw_type type, int64_t count, const void *values);

#endif
