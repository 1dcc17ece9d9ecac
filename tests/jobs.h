/* A random call of each operation, boiled down to a digest of its outputs. None of them uses malloc
 * or any shared state, so they can run while allocations fail, and on many threads. */
#ifndef TESTS_JOBS_H
#define TESTS_JOBS_H

#include "support.h"

typedef struct draft draft;

typedef struct job {
    const char *name;
    tw_status (*run)(draft *own);
} job;

/* Ends with a NULL name. */
extern const job jobs[];

/* The seed picks the options and the input, which has about `bytes`. A sequence without a path
 * counts as TW_OK. */
tw_status run_job(const job *which, tw_context *on, uint64_t seed, int64_t bytes, uint64_t *digest);

/* The digest of a plain run on the CPU. */
uint64_t right_digest(const job *which, uint64_t seed, int64_t bytes);

#endif
