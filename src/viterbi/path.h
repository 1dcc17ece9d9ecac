/* Storing a path, and its log-probability.
 *
 * That is the sum of the path's unrounded scores. They are added in float64 within each block of 16
 * steps, counted from the start of the sequence. The blocks' sums are cut to multiples of 2^-56 and
 * added as integers, so a sequence may be shared out between any two blocks. */
#ifndef TW_VITERBI_PATH_H
#define TW_VITERBI_PATH_H

#include "viterbi/scores.h"

enum { TW_BLOCK_STEPS = 16 };

typedef struct tw_paths {
    void *states;
    int state_size;
} tw_paths;

TW_SHARED void tw_set_state(tw_paths paths, int64_t step, uint32_t state) {
    if (paths.state_size == 1)
        ((uint8_t *)paths.states)[step] = (uint8_t)state;
    else if (paths.state_size == 2)
        ((uint16_t *)paths.states)[step] = (uint16_t)state;
    else
        ((uint32_t *)paths.states)[step] = state;
}

TW_SHARED uint32_t tw_get_state(tw_paths paths, int64_t step) {
    return paths.state_size == 1   ? ((const uint8_t *)paths.states)[step]
           : paths.state_size == 2 ? ((const uint16_t *)paths.states)[step]
                                   : ((const uint32_t *)paths.states)[step];
}

typedef struct tw_block {
    int64_t first; /* among the steps of all sequences */
    int steps;
    bool opens, closes;     /* its sequence */
    const uint32_t *states; /* of its steps, and unless it opens, at index -1 of the one before */
} tw_block;

/* In units of 2^-56, or 0 if the block has a score that is forbidden or refused. */
TW_SHARED __attribute__((always_inline)) __int128 tw_block_score(const tw_scores *scores,
                                                                 tw_block block) {
    const uint32_t *states = block.states;
    double sum = block.opens ? tw_table_row(scores, TW_START_ROW)[states[0]]
                             : tw_transition(scores, (int)states[-1], (int)states[0]);
    sum += tw_emission(scores, block.first, (int)states[0]);
    for (int t = 1; t < block.steps; t++)
        sum += tw_transition(scores, (int)states[t - 1], (int)states[t]) +
               tw_emission(scores, block.first + t, (int)states[t]);
    if (block.closes)
        sum += tw_table_row(scores, TW_END_ROW)[states[block.steps - 1]];
    if (!(fabs(sum) < 4 * TW_BLOCK_STEPS * TW_MAX_SCORE))
        return 0;
    const int64_t whole = (int64_t)sum;
    return (__int128)whole * (INT64_C(1) << 56) + (int64_t)tw_times(sum - (double)whole, 0x1p56);
}

static inline double tw_log_probability(__int128 sum_of_blocks) {
    return (double)sum_of_blocks * 0x1p-56;
}

#endif
