/* Bytes that grow at the end. */
#ifndef CLI_FORMATS_BUFFER_H
#define CLI_FORMATS_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "failure.h"

typedef struct {
    char *data;
    size_t size, capacity;
} buffer;

static inline bool buffer_has_room(const buffer *to, size_t bytes) {
    return to->data && to->size + bytes <= to->capacity;
}

/* Makes room for `bytes` more, unless memory runs out. */
bool buffer_grow(buffer *to, size_t bytes);

/* The same, but fails, and returns where they go. The size stays as it is. */
static inline char *buffer_reserve(buffer *to, size_t bytes) {
    if (!buffer_has_room(to, bytes) && !buffer_grow(to, bytes))
        fail("out of memory");
    return to->data + to->size;
}

static inline void buffer_append(buffer *to, const void *data, size_t bytes) {
    memcpy(buffer_reserve(to, bytes), data, bytes);
    to->size += bytes;
}

#endif
