/* For LD_PRELOAD: allocation number FAILING_ALLOCATION of the process fails. If the process ends
 * before that, it exits with status 99. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <regex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

static atomic_long patience = -1;

static void check_reached(void) {
    if (patience >= 0)
        _exit(99);
}

/* The libraries that the command needs have started by now. */
__attribute__((constructor)) static void start(void) {
    const char *turn = getenv("FAILING_ALLOCATION");
    if (turn && atexit(check_reached) == 0)
        patience = strtol(turn, NULL, 10);
}

static bool fails(void) {
    if (patience--)
        return false;
    errno = ENOMEM;
    return true;
}

/* This counts as one allocation, since glibc's frees twice if some of its own fail. */
int regcomp(regex_t *restrict regex, const char *restrict pattern, int flags) {
    if (fails())
        return REG_ESPACE;
    const long left = atomic_exchange(&patience, -1);
    const int status = ((__typeof__(regcomp) *)dlsym(RTLD_NEXT, "regcomp"))(regex, pattern, flags);
    patience = left;
    return status;
}

void *malloc(size_t bytes) {
    return fails() ? NULL : __libc_malloc(bytes);
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t bytes) {
    return fails() ? NULL : __libc_realloc(block, bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    return fails() ? NULL : __libc_memalign(alignment, bytes);
}
