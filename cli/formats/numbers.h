/* A file of numbers, text or .npy, read in parts. */
#ifndef CLI_FORMATS_NUMBERS_H
#define CLI_FORMATS_NUMBERS_H

#include "formats/types.h"

/* A power of two, as scans like, and small enough to stay in the cache. */
enum { PART_LENGTH = 1 << 18 };

typedef struct {
    bool typed; /* or else the file decides */
    tw_type type;
    bool decimal_comma;
    bool whole; /* as one part, however long */
} numbers_options;

typedef struct {
    numbers part;  /* its source and type hold from the opening on; the file owns the values */
    int64_t first; /* how many numbers came before it */
    int64_t total; /* -1 while that is not known */
    bool whole, last;
    struct number_source *source;
} number_file;

/* These fail with the file, the line or index, and the cause. */
number_file numbers_open(const char *path, const numbers_options *options);
/* Returns false after the last part, which is the only one shorter than PART_LENGTH. So even an
 * empty file has one. */
bool numbers_next(number_file *file);
/* Returns the total, if need be by reading on to the end. */
int64_t numbers_total(number_file *file);
void numbers_close(number_file *file);

#endif
