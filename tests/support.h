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

#include "truewarp.h"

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

/* Forces the next variant of edit distance that the context can run, counting in `*turn` from 0.
 * After the last it frees the planner and returns NULL; otherwise it returns the name. */
const char *force_next_variant(int *turn);

/* Random A, C, G and T. The caller frees it. */
char *random_dna(size_t length, uint64_t seed);

#endif
