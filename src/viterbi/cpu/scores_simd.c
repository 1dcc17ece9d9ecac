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

TW_ALWAYS_INLINE bool all_valid(tw_numbers numbers, int64_t count) {
    int64_t faults = 0;
    for (int64_t i = 0; i < count; i++) {
        const double number = tw_number(numbers, i);
        faults |= numbers.logs ? !(number < TW_MAX_SCORE) : !((number >= 0) & (number < INFINITY));
    }
    return !faults;
}

/* tw_is_valid, without its branch. */
bool TW_SIMD_NAME(tw_are_valid)(tw_numbers numbers, int64_t count) {
    const void *values = numbers.values;
    if (numbers.single)
        return numbers.logs ? all_valid((tw_numbers){values, true, true}, count)
                            : all_valid((tw_numbers){values, true, false}, count);
    return numbers.logs ? all_valid((tw_numbers){values, false, true}, count)
                        : all_valid((tw_numbers){values, false, false}, count);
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
        LOOK_UP(3)
        LOOK_UP(4)
        LOOK_UP(5)
        LOOK_UP(6)
        LOOK_UP(7) LOOK_UP(8) default : look_up(*scores, (int)states, first, steps, room);
    }
    return room;
}

TW_ALWAYS_INLINE __int128 score(tw_scores scores, const tw_piece *piece, const uint32_t *states) {
    __int128 sum = 0;
    for (int row = piece->from; row < piece->to; row += TW_BLOCK_STEPS) {
        const tw_block block = tw_block_at(piece, row, states);
        /* Most blocks are alike, and constants let their loop be unrolled. */
        if (!block.opens && !block.closes)
            sum += tw_block_score(&scores,
                                  (tw_block){block.first, TW_BLOCK_STEPS, .states = block.states});
        else
            sum += tw_block_score(&scores, block);
    }
    return sum;
}

/* Constants in the copy of the scores leave the loop without a choice to make. */
TW_ALWAYS_INLINE __int128 score_as(tw_scores scores, tw_observed kind, bool single,
                                   const tw_piece *piece, const uint32_t *states) {
    scores.kind = kind;
    scores.observed = (tw_numbers){scores.observed.values, single, true};
    scores.transitions = (tw_numbers){scores.transitions.values, false, true};
    return score(scores, piece, states);
}

static __int128 score_path(const tw_scores *scores, const tw_piece *piece, const uint32_t *states) {
    const tw_observed kind = scores->kind;
    if (scores->states > TW_SMALL_MODEL || kind == TW_OBSERVED_FEATURES ||
        kind == TW_OBSERVED_LIKELIHOODS)
        return score(*scores, piece, states);
    if (kind == TW_OBSERVED_SCORES)
        return scores->observed.single
                   ? score_as(*scores, TW_OBSERVED_SCORES, true, piece, states)
                   : score_as(*scores, TW_OBSERVED_SCORES, false, piece, states);
    return kind == TW_OBSERVED_BYTES ? score_as(*scores, TW_OBSERVED_BYTES, false, piece, states)
                                     : score_as(*scores, TW_OBSERVED_SYMBOLS, false, piece, states);
}

void TW_SIMD_NAME(tw_keep_path)(const tw_cpu_work *work, tw_piece *piece, const uint32_t *states) {
    piece->before = (int16_t)states[TW_MAX(piece->from - 1, 0)];
    piece->last = (int16_t)states[piece->to - 1];
    if (!piece->kept)
        return;
    piece->score = score_path(&work->scores, piece, states);
    const tw_paths paths = work->paths;
    const int64_t first = piece->first;
    for (int64_t row = piece->from, end = piece->to; row < end; row++)
        tw_set_state(paths, first + row, states[row]);
}
