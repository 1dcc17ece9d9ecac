/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/random.h"
#include "truewarp.h"

/* The exit status of a test that cannot run here. */
enum { SKIPPED = 77 };

/* `items` is a list in parentheses. */
#define ARRAY(type, items) ((const type[]){UNWRAP items})
#define LENGTH_OF(type, items) (sizeof ARRAY(type, items) / sizeof(type))
#define UNWRAP(...) __VA_ARGS__

/* The context of the test program. */
extern tw_context *context;

/* `device` is "auto", "cpu" or "cuda". Exits as a skipped test if there is no GPU. */
void open_context(const char *device);
/* Passes the count of failures on, as the exit status. */
int close_context(int failures);

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != TW_OK)                                                                       \
            fail_msg("%s: %s", #call, tw_message(context));                                        \
    } while (0)

#define assert_refused(call, status, words)                                                        \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        if (!strstr(tw_message(context), words))                                                   \
            fail_msg("the message '%s' lacks '%s'", tw_message(context), words);                   \
    } while (0)

/* Forces the next variant of `operation` that the context can run, counting in `*turn` from 0.
 * After the last it frees the planner and returns NULL; otherwise it returns the name. */
const char *force_next_variant(const char *operation, int *turn);

/* Whether the forced variant took a call. Any error but its refusal fails the test. */
bool accepted(tw_status status);

/* A malloc that aborts if memory runs out. */
void *allocate(size_t bytes);

/* Random bits for each index. */
static inline uint64_t hash(int64_t index) {
    return tw_random(&(uint64_t){(uint64_t)index});
}

/* Random A, C, G and T. The caller frees it. */
char *random_dna(size_t length, uint64_t seed);

#endif
