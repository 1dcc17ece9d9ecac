/* In place of cli/failure.c: fail() jumps back to attempt(), which releases what the reader held,
 * as the end of the program would. What a reader that succeeds leaves behind counts as a leak. */
#include "failure.h"

#include <errno.h>
#include <fitsio.h>
#include <regex.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "harness.h"

enum { MOST_BLOCKS = 1 << 22, MOST_FILES = 16 };

static jmp_buf start;
static bool may_fail;
static _Thread_local bool watching;
static const volatile void *blocks[MOST_BLOCKS]; /* some have been freed since */
static size_t block_count;
static FILE *files[MOST_FILES];
static fitsfile *open_fits;

static bool is_held(size_t block) {
    return __sanitizer_get_ownership(blocks[block]);
}

static void note_block(const volatile void *block, size_t size) {
    (void)size;
    if (!watching)
        return;
    if (block_count == MOST_BLOCKS) {
        block_count = 0;
        for (size_t i = 0; i < MOST_BLOCKS; i++)
            if (is_held(i))
                blocks[block_count++] = blocks[i];
    }
    blocks[block_count++] = block;
}

static void ignore_block(const volatile void *block) {
    (void)block;
}

__attribute__((constructor)) static void prepare(void) {
    fits_init_cfitsio(); /* what it allocates is for good */
    __sanitizer_install_malloc_and_free_hooks(note_block, ignore_block);
}

static void release(void) {
    if (open_fits)
        fits_close_file(open_fits, &(int){0});
    fits_clear_errmsg();
    for (int i = 0; i < MOST_FILES; i++)
        if (files[i])
            fclose(files[i]);
    for (size_t i = 0; i < block_count; i++)
        if (is_held(i))
            free((void *)blocks[i]);
}

void attempt(void read(void)) {
    if (!setjmp(start)) {
        watching = may_fail = true;
        read();
    }
    watching = may_fail = false;
    memset((void *)blocks, 0, block_count * sizeof *blocks); /* or they would hide leaks */
    block_count = 0;
}

void forbid_failure(void) {
    may_fail = false;
}

/* The message is made, so that the sanitizers see its arguments. */
static char message[LONGEST_MESSAGE];

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!may_fail) {
        fprintf(stderr, "failed, but must not: %s\n", message);
        abort();
    }
    release(); /* now, while the frames that cfitsio points into still stand */
    longjmp(start, 1);
}

void warn_user(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

void *resize(void *memory, size_t count, size_t item_size) {
    void *resized = reallocarray(memory, count ? count : 1, item_size);
    assert(resized);
    return resized;
}

char *copy_text(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(resize(NULL, size, 1), text, size);
}

/* The linker sends the readers' calls of `name` here, and has the original as __real_name. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

static FILE *note_file(FILE *file) {
    int place = 0;
    while (files[place])
        place++;
    files[place] = watching ? file : NULL;
    return file;
}

WRAP(fopen);
FILE *__wrap_fopen(const char *path, const char *mode) {
    const bool outside = watching && strchr(path + 2 * !strncmp(path, "./", 2), '/');
    errno = ENOENT; /* a model may name any file */
    return outside ? NULL : note_file(__real_fopen(path, mode));
}

WRAP(fdopen);
FILE *__wrap_fdopen(int descriptor, const char *mode) {
    return note_file(__real_fdopen(descriptor, mode));
}

WRAP(fclose);
int __wrap_fclose(FILE *file) {
    for (int i = 0; i < MOST_FILES; i++)
        if (files[i] == file)
            files[i] = NULL;
    return __real_fclose(file);
}

WRAP(ffdkopn);
int __wrap_ffdkopn(fitsfile **fits, const char *path, int mode, int *status) {
    open_fits = __real_ffdkopn(fits, path, mode, status) ? NULL : *fits;
    return *status;
}

WRAP(ffomem);
int __wrap_ffomem(fitsfile **fits, const char *name, int mode, void **memory, size_t *size,
                  size_t step, void *(*grow)(void *, size_t), int *status) {
    open_fits = __real_ffomem(fits, name, mode, memory, size, step, grow, status) ? NULL : *fits;
    return *status;
}

WRAP(ffclos);
int __wrap_ffclos(fitsfile *fits, int *status) {
    open_fits = NULL;
    return __real_ffclos(fits, status);
}

/* cli/formats/pattern.c keeps what it has compiled, and matching adds to that. */
WRAP(regcomp);
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags) {
    const bool was_watching = watching;
    watching = false;
    const int status = __real_regcomp(regex, pattern, flags);
    watching = was_watching;
    return status;
}

WRAP(regexec);
int __wrap_regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *groups,
                   int flags) {
    const bool was_watching = watching;
    watching = false;
    const int status = __real_regexec(regex, text, count, groups, flags);
    watching = was_watching;
    return status;
}
