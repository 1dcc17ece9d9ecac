/* Building short messages in fixed buffers. */
#ifndef TW_CORE_TEXT_H
#define TW_CORE_TEXT_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Appends to the string in `text`, cutting what does not fit. */
__attribute__((format(printf, 3, 4))) static inline void tw_append(char *text, size_t size,
                                                                   const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

#endif
