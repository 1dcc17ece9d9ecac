/* Bytes that wait to be read again. All but the last few megabytes lie in a temporary file, which
 * has no name and so cannot be left behind. Zeros make an empty spool. */
#ifndef CLI_FORMATS_SPOOL_H
#define CLI_FORMATS_SPOOL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "formats/buffer.h"

typedef struct {
    bool in_memory; /* set by a caller that will hold it all anyway */
    FILE *file;
    int64_t filed, taken; /* bytes */
    buffer tail;
} spool;

void spool_add_block(spool *to, const void *data, size_t bytes);

/* The same for a few bytes at a time. */
static inline void spool_add(spool *to, const void *data, size_t bytes) {
    if (to->tail.size + bytes >= to->tail.capacity) {
        spool_add_block(to, data, bytes);
        return;
    }
    memcpy(to->tail.data + to->tail.size, data, bytes);
    to->tail.size += bytes;
}

/* Takes the oldest bytes. Returns less than `bytes` only if that leaves none. */
size_t spool_take(spool *from, void *data, size_t bytes);
/* Takes them all. */
void spool_pour(spool *from, FILE *to);
/* Copies bytes from anywhere in a spool of which none have been taken. */
void spool_read_at(const spool *from, int64_t offset, void *data, size_t bytes);
void spool_free(spool *all);

#endif
