/* The bytes of a file or of standard input, unpacked if they are gzipped. */
#ifndef CLI_FORMATS_BYTES_H
#define CLI_FORMATS_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct byte_source byte_source;

/* These fail with a message that starts with `name`. `path` is NULL for standard input. */
byte_source *bytes_open(const char *path, const char *name);
/* Returns 0 at the end. */
size_t bytes_read(byte_source *source, char *block, unsigned size);
/* Returns less than `size` only at the end. */
size_t bytes_fill(byte_source *source, char *block, size_t size);
void bytes_close(byte_source *source);

/* The size of a file that a library can open again by its path and read as it is, or else -1. */
int64_t bytes_size_in_place(const byte_source *source);

/* How much of a file has been read, from 0 to 1, gzipped or not. It is 0 for a stream. */
double bytes_share_read(const byte_source *source);

/* Looks at up to 8 bytes without taking them. Call it before any are read. */
bool bytes_start_with(byte_source *source, const char *magic);

#endif
