#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void print_line(const char *prefix, const char *format, va_list arguments) {
    fputs(prefix, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("truewarp: ", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void warn_user(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("truewarp: warning: ", format, arguments);
    va_end(arguments);
}

void *resize(void *memory, size_t count, size_t item_size) {
    void *resized = reallocarray(memory, count ? count : 1, item_size);
    if (!resized)
        fail("out of memory");
    return resized;
}

char *copy_text(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(resize(NULL, size, 1), text, size);
}
