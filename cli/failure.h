/* How the command warns, and how it gives up. */
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include <stdlib.h>

enum { EXIT_USAGE = 2, LONGEST_MESSAGE = 1 << 14 };

/* Prints "truewarp: MESSAGE" and exits with status 1, on every rank. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "truewarp: warning: MESSAGE". */
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* realloc for `count` items that fails when memory runs out. */
void *resize(void *memory, size_t count, size_t item_size) __attribute__((returns_nonnull));
/* strdup that fails likewise. */
char *copy_text(const char *text) __attribute__((returns_nonnull));

#endif
