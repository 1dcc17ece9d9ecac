#include "formats/buffer.h"

#include <string.h>

#include "failure.h"

bool buffer_grow(buffer *to, size_t bytes) {
    if (to->data && to->size + bytes <= to->capacity)
        return true;
    const size_t capacity = to->size + to->size / 2 + bytes + 64;
    char *data = realloc(to->data, capacity);
    if (data)
        *to = (buffer){data, to->size, capacity};
    return data;
}

char *buffer_reserve(buffer *to, size_t bytes) {
    if (!buffer_grow(to, bytes))
        fail("out of memory");
    return to->data + to->size;
}

void buffer_append(buffer *to, const void *data, size_t bytes) {
    memcpy(buffer_reserve(to, bytes), data, bytes);
    to->size += bytes;
}
