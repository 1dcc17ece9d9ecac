#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("truewarp: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *resize(void *memory, size_t count, size_t item_size) {
    void *resized = reallocarray(memory, count ? count : 1, item_size);
    if (!resized)
        fail("out of memory");
    return resized;
}
