/* Bytes that grow at the end. */
#ifndef CLI_FORMATS_BUFFER_H
#define CLI_FORMATS_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *data;
    size_t size, capacity;
} buffer;

/* Makes room for `bytes` more, unless memory runs out. */
bool buffer_grow(buffer *to, size_t bytes);
/* The same, but fails, and returns where they go. The size stays as it is. */
char *buffer_reserve(buffer *to, size_t bytes);
void buffer_append(buffer *to, const void *data, size_t bytes);

#endif
