/* Loops over the scores of viterbi/scores.h, for the compiler to vectorise. */
#include "core/simd.h"
#include "viterbi/cpu/kernels.h"

const double *TW_SIMD_NAME(tw_scores_of)(tw_numbers numbers, int64_t first, int64_t count,
                                         double *room) {
    const double *doubles = room;
    if (numbers.single)
        for (int64_t i = 0; i < count; i++)
            room[i] = tw_number(numbers, first + i);
    else
        doubles = (const double *)numbers.values + first;
    if (numbers.logs)
        return doubles;
    for (int64_t i = 0; i < count; i++)
        room[i] = tw_log(doubles[i]);
    return room;
}

/* A constant number of states turns each copy into a move or two. */
TW_ALWAYS_INLINE void look_up(tw_scores scores, int states, int64_t first, int steps,
                              double *room) {
    scores.states = states;
    for (int t = 0; t < steps; t++)
        memcpy(room + t * states, tw_symbol_scores(&scores, first + t),
               (size_t)states * sizeof *room);
}

static void add_gaussians(const tw_scores scores, int64_t step, double *restrict sums) {
    const double *peaks = tw_table_row(&scores, TW_EMISSION_ROWS);
    for (int f = 0; f < scores.features; f++) {
        const double x = tw_number(scores.observed, step * scores.features + f);
        for (int state = 0; state < scores.states; state++)
            sums[state] = (f ? sums[state] : peaks[state]) + tw_gaussian_term(&scores, f, state, x);
    }
}

const double *TW_SIMD_NAME(tw_emissions)(const tw_scores *scores, int64_t first, int steps,
                                         double *room) {
    const int64_t states = scores->states;
    if (scores->kind == TW_OBSERVED_FEATURES) {
        for (int t = 0; t < steps; t++)
            add_gaussians(*scores, first + t, room + t * states);
        return room;
    }
    if (!tw_observes_symbols(scores->kind))
        return TW_SIMD_NAME(tw_scores_of)(scores->observed, first * states, steps * states, room);
#define LOOK_UP(n)                                                                                 \
    case n:                                                                                        \
        look_up(*scores, n, first, steps, room);                                                   \
        break;
    switch (states) {
        LOOK_UP(2)
        LOOK_UP(3) LOOK_UP(4) LOOK_UP(5) LOOK_UP(6) LOOK_UP(7) LOOK_UP(8) default
            : look_up(*scores, (int)states, first, steps, room);
    }
    return room;
}

/* Constants in the copy of the scores leave the loop without a choice to make. */
TW_ALWAYS_INLINE __int128 score_as(tw_scores scores, tw_observed kind, tw_block block) {
    scores.kind = kind;
    scores.transitions.single = scores.observed.single = false;
    scores.transitions.logs = scores.observed.logs = true;
    block.steps = TW_BLOCK_STEPS;
    return tw_block_score(&scores, block);
}

TW_ALWAYS_INLINE void store(tw_paths paths, tw_block block, int steps) {
    for (int t = 0; t < steps; t++)
        tw_set_state(paths, block.first + t, block.states[t]);
}

__int128 TW_SIMD_NAME(tw_keep_block)(const tw_cpu_work *work, const tw_block *block) {
    const tw_scores *scores = &work->scores;
    const bool whole = block->steps == TW_BLOCK_STEPS;
    if (whole) {
        uint32_t states[TW_BLOCK_STEPS]; /* which no store can then change */
        tw_block copy = *block;
        copy.states = memcpy(states, block->states, sizeof states);
        if (work->paths.state_size == 1)
            store((tw_paths){work->paths.states, 1}, copy, TW_BLOCK_STEPS);
        else if (work->paths.state_size == 2)
            store((tw_paths){work->paths.states, 2}, copy, TW_BLOCK_STEPS);
        else
            store((tw_paths){work->paths.states, 4}, copy, TW_BLOCK_STEPS);
    } else {
        store(work->paths, *block, block->steps);
    }
    if (whole && scores->transitions.logs && !scores->transitions.single) {
        if (scores->kind == TW_OBSERVED_BYTES)
            return score_as(*scores, TW_OBSERVED_BYTES, *block);
        if (scores->kind == TW_OBSERVED_SCORES && !scores->observed.single)
            return score_as(*scores, TW_OBSERVED_SCORES, *block);
    }
    return tw_block_score(scores, *block);
}
