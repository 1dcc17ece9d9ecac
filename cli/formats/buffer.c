#include "formats/buffer.h"

#include <string.h>

#include "failure.h"

char *buffer_reserve(buffer *to, size_t bytes) {
    if (!to->data || to->size + bytes > to->capacity) {
        to->capacity = to->size + to->size / 2 + bytes + 64;
        to->data = resize(to->data, to->capacity, 1);
    }
    return to->data + to->size;
}

void buffer_append(buffer *to, const void *data, size_t bytes) {
    memcpy(buffer_reserve(to, bytes), data, bytes);
    to->size += bytes;
}
