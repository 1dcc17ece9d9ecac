/* The bytes of a file or of standard input, unpacked if they are gzipped. */
#ifndef CLI_FORMATS_BYTES_H
#define CLI_FORMATS_BYTES_H

#include <stddef.h>

typedef struct byte_source byte_source;

/* These fail with a message that starts with `name`. `path` is NULL for standard input. */
byte_source *bytes_open(const char *path, const char *name);
/* Returns 0 at the end. */
size_t bytes_read(byte_source *source, char *block, unsigned size);
void bytes_close(byte_source *source);

#endif
