/* Where results go. A file keeps its old content until all of the new has been written,
 * and is gzipped if its name ends in .gz. */
#ifndef CLI_FORMATS_OUTPUT_H
#define CLI_FORMATS_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* `path` is NULL for standard output. These fail with a message that names the file. Checking
 * touches nothing, so that it can come before long work and opening after it. A write that does not
 * succeed fails too, at once. Only a file that is not gzipped can seek. */
void output_check(const char *path);
FILE *output_open(const char *path);
/* For a file that must outlast a crash of the machine: it is on the disk before it has its name. */
FILE *output_open_lasting(const char *path);
void output_close(FILE *output, const char *path);

/* Whether writing to `path` would replace the file `other`, which need not exist yet and is "-" for
 * standard input. */
bool output_replaces(const char *path, const char *other);
/* Whether it would do so from the first byte on, as a descriptor does, and not only at the end. */
bool output_overwrites(const char *path, const char *input);

#endif
