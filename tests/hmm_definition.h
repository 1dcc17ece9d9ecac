/* The score of a path by its definition, in long double and with libm. */
#ifndef TESTS_HMM_DEFINITION_H
#define TESTS_HMM_DEFINITION_H

#include "viterbi/sample.h"

typedef struct {
    int64_t first, length;
} span;

typedef struct {
    int64_t dead_end; /* where the path first meets a forbidden score, or -1 */
    __int128 rounded;
    long double sum;
    long double magnitude; /* of the terms, which may cancel */
} path_score;

span sequence_span(const tw_hmm_sample *sample, int64_t sequence);
path_score score_path(const tw_hmm_sample *sample, span steps, const int32_t *path);

/* Fills in the reference's answer, and checks that each log-probability is that of its path. */
void solve(const tw_hmm_sample *sample);
/* The caller frees it. */
tw_hmm_sample *draw_solved(tw_hmm_recipe recipe);

#endif
