#include "formats/buffer.h"

#include <stdlib.h>

bool buffer_grow(buffer *to, size_t bytes) {
    if (buffer_has_room(to, bytes))
        return true;
    const size_t capacity = to->size + to->size / 2 + bytes + 64;
    char *data = realloc(to->data, capacity);
    if (data)
        *to = (buffer){data, to->size, capacity};
    return data;
}
