/* An array of numbers written in parts: .npy if the file's name ends so, and otherwise text. */
#ifndef CLI_FORMATS_NUMBER_WRITER_H
#define CLI_FORMATS_NUMBER_WRITER_H

#include "formats/spool.h"
#include "formats/types.h"

typedef struct {
    const char *path; /* NULL for standard output */
    tw_type type;
    int64_t total; /* -1 if that is not known beforehand */

    FILE *file; /* opened by the first part, so that an early failure writes nothing */
    bool npy, withheld;
    int64_t written;
    spool items; /* withheld until the header can be written */
} number_writer;

/* These fail with a message that names the file. At least one part comes before the closing. */
void write_numbers(number_writer *writer, const void *values, int64_t count);
void close_numbers(number_writer *writer);

#endif
