/* NumPy's .npy files, versions 1 to 3, that hold a row or a column of booleans, integers or floats.
 */
#ifndef CLI_FORMATS_NPY_H
#define CLI_FORMATS_NPY_H

#include <stdio.h>

#include "formats/bytes.h"
#include "formats/numbers.h"

#define NPY_MAGIC "\x93NUMPY"

/* Reads all of a source that starts with NPY_MAGIC, or fails with `name` and the cause. Memory
 * follows what the file holds, whatever its header claims. */
numbers npy_read(byte_source *source, const char *name, const numbers_options *options);

void npy_write(FILE *file, tw_type type, int64_t count, const void *values);

#endif
