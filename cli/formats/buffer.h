/* Bytes that grow at the end. */
#ifndef CLI_FORMATS_BUFFER_H
#define CLI_FORMATS_BUFFER_H

#include <stddef.h>

typedef struct {
    char *data;
    size_t size, capacity;
} buffer;

/* Makes room for `bytes` more, and returns where they go. The size stays as it is. */
char *buffer_reserve(buffer *to, size_t bytes);
void buffer_append(buffer *to, const void *data, size_t bytes);

#endif
