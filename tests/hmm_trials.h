/* Trying the variants of Viterbi decoding on a solved sample. A wrong answer fails the test. */
#ifndef TESTS_HMM_TRIALS_H
#define TESTS_HMM_TRIALS_H

#include "viterbi/sample.h"

/* Variants that launch a kernel for each step are spared sequences this long. */
enum { LONG = 100000 };

bool on_gpu(void);

/* Whether the variant, or the planner if that is NULL, took the sample. */
bool decodes(const char *variant, tw_memory memory, const tw_hmm_sample *sample, uint64_t budget);

/* Tries each variant as planned and in short pieces. Returns how many calls were taken. */
int count_decodings(const tw_hmm_sample *sample, uint64_t budget);

void assert_everywhere(const tw_hmm_sample *sample);

#endif
