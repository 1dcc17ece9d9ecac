/* What every reader of .npy needs. After the magic come a version, the header's length, the header,
 * which is a Python dictionary, and the items. These fail with `name` and the cause. */
#ifndef CLI_FORMATS_NPY_HEADER_H
#define CLI_FORMATS_NPY_HEADER_H

#include <stdint.h>

#include "formats/bytes.h"

enum { NPY_MOST_HEADER = 1 << 16, NPY_MOST_AXES = 64 };

typedef struct {
    char text[NPY_MOST_HEADER];
    const char *descr; /* where the dtype starts in the text */
    int64_t size;      /* from the start of the file to the items */
    bool fortran_order;
    int axes;
    int64_t shape[NPY_MOST_AXES];
} npy_header;

void npy_read_header(byte_source *source, const char *name, npy_header *header);
/* Fails unless the file holds as many bytes of items as its header claims. */
void npy_expect_bytes(const char *name, int64_t claimed, int64_t held);
/* Call it after the last item. */
void npy_expect_end(byte_source *source, const char *name);

typedef struct {
    char kind; /* NumPy's letter: b, i, u or f; 0 for any other type */
    bool big_endian;
    size_t size;
} npy_type;

/* Takes text that starts with a type in quotes, as '<f8'. */
npy_type npy_parse_type(const char *text);
/* The type of an array of plain numbers. */
npy_type npy_plain_type(const npy_header *header, const char *name);

long double npy_number(npy_type type, const char *item);

#endif
