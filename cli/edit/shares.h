/* A comparison as a series of calls of the library, each for some queries of a batch. */
#ifndef CLI_EDIT_SHARES_H
#define CLI_EDIT_SHARES_H

#include <stdio.h>

#include "edit/sides.h"

typedef struct {
    tw_context *context;
    const sides *both;
    int64_t first; /* in the batch */
    tw_strings queries;
    bool opening; /* it is the first of all, and writes the header */
    FILE *output;
} share;

/* Goes through all the queries, and calls `work` for each share that falls to this rank. A share
 * has at most `most` queries. */
void work_in_shares(tw_context *context, sides *both, int64_t most,
                    void (*work)(const share *part, const void *user), const void *user);

#endif
