/* NumPy's .npy files, versions 1 to 3, that hold booleans, integers or floats. */
#ifndef CLI_FORMATS_NPY_H
#define CLI_FORMATS_NPY_H

#include <stdio.h>

#include "formats/input.h"
#include "formats/npy_header.h"
#include "formats/spool.h"
#include "formats/types.h"

#define NPY_MAGIC "\x93NUMPY"

/* Whether a file that has just been opened is .npy. Fails for one that was only meant to be. */
bool is_npy(const input *in);
bool is_named_npy(const char *path);

/* The items of a file, which are read in parts and in C order. Memory follows a part, or what the
 * file holds if that is less, whatever its header claims. */
typedef struct {
    const char *name; /* for messages */
    npy_type type;
    int64_t count;
    int64_t first, taken; /* the items before the last part, and up to its end */
    buffer items;         /* of that part */

    byte_source *source;
    bool rounded;
    /* Only for an array whose order is not C's. */
    int axes;
    int64_t shape[NPY_MOST_AXES];
    spool stored;
} npy_array;

/* These fail with `name` and the cause. */

/* For a source whose header has been read. */
npy_array npy_open(byte_source *source, const char *name, const npy_header *header);
/* For a source that must hold a row or a column. */
npy_array npy_open_column(byte_source *source, const char *name);
/* The next `count` items, which last until the next call. With several long axes, a part must be
 * whole entries of the first. */
char *npy_read_items(npy_array *array, int64_t count);
/* The same, as numbers of `type`. */
void *npy_read_numbers(npy_array *array, int64_t count, tw_type type);
void npy_close(npy_array *array);

/* The library's type that holds every such item. */
tw_type npy_own_type(npy_type type);

/* For an array of one or two axes, whose items the caller then writes in C order. */
void npy_write_header(FILE *file, npy_type type, int axes, const int64_t *shape);

#endif
