/* Counting the terms of a run: shared among the ranks, and in rounds between checkpoints. */
#ifndef CLI_WTHETA_COUNTING_H
#define CLI_WTHETA_COUNTING_H

#include "wtheta/checkpoint.h"

/* Counts what is left of the terms that are not reused. Rank 0 alone gets the counts. */
void count_terms(tw_context *context, const wtheta_arguments *arguments, const survey *all,
                 checkpoint *progress, measurement *result);

#endif
