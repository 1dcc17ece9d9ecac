#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "team/team.h"

void fail(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    team_fail(message);
}

void warn_user(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "truewarp: warning: %s\n", message);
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
