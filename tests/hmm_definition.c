#include "hmm_definition.h"

#include <float.h>
#include <math.h>

#include "support.h"

static long double number(const void *array, tw_type type, int64_t index) {
    return type == TW_FLOAT32 ? ((const float *)array)[index] : ((const double *)array)[index];
}

static long double model_score(const tw_hmm *model, const void *array, int64_t index) {
    if (!array)
        return 0;
    const long double value = number(array, model->type, index);
    return model->logs ? value : logl(value);
}

/* The score of a state's Gaussian at its mean. */
static long double peak_score(const tw_hmm *model, int state) {
    long double score = 0;
    for (int f = 0; model->variances && f < model->features; f++)
        score -=
            logl(2 * M_PI * number(model->variances, model->type, state * model->features + f)) / 2;
    return score;
}

static long double emission_score(const tw_hmm_sample *sample, int64_t step, int state) {
    const tw_hmm *model = &sample->model;
    const tw_observations *seen = &sample->observations;
    if (seen->kind <= TW_OBSERVED_BYTES) {
        const int symbol = seen->kind == TW_OBSERVED_BYTES ? ((const uint8_t *)seen->values)[step]
                                                           : ((const int32_t *)seen->values)[step];
        if (symbol == TW_MISSING || symbol >= model->symbols)
            return 0;
        return model_score(model, model->emissions, state * model->symbols + symbol);
    }
    if (seen->kind != TW_OBSERVED_FEATURES) {
        const long double value = number(seen->values, seen->type, step * model->states + state);
        return seen->kind == TW_OBSERVED_SCORES ? value : logl(value);
    }
    long double score = peak_score(model, state);
    for (int f = 0; f < model->features; f++) {
        const int entry = state * model->features + f;
        const long double variance = number(model->variances, model->type, entry);
        const long double off = number(seen->values, seen->type, step * model->features + f) -
                                number(model->means, model->type, entry);
        score -= off * off / variance / 2;
    }
    return score;
}

span sequence_span(const tw_hmm_sample *sample, int64_t sequence) {
    const int64_t *offsets = sample->observations.sequences.offsets;
    return offsets ? (span){offsets[sequence], offsets[sequence + 1] - offsets[sequence]}
                   : (span){0, sample->observations.steps};
}

path_score score_path(const tw_hmm_sample *sample, span steps, const int32_t *path) {
    const tw_hmm *model = &sample->model;
    const bool narrow =
        model->type == TW_FLOAT32 || (sample->observations.kind >= TW_OBSERVED_LIKELIHOODS &&
                                      sample->observations.type == TW_FLOAT32);
    const bool coarse = sample->grid == TW_GRID_AUTO ? narrow : sample->grid == TW_GRID_COARSE;
    path_score total = {.dead_end = -1};
    for (int64_t t = 0; steps.length && t <= steps.length; t++) {
        const long double scores[] = {
            t == 0 ? model_score(model, model->start, path[0])
            : t < steps.length
                ? model_score(model, model->transitions, path[t - 1] * model->states + path[t])
                : model_score(model, model->end, path[t - 1]),
            t < steps.length ? emission_score(sample, steps.first + t, path[t]) : 0};
        for (int i = 0; i < 2; i++) {
            if (scores[i] <= -TW_MAX_SCORE)
                return (path_score){.dead_end = t};
            total.rounded += llrintl(scores[i] * (coarse ? 0x1p20 : 0x1p32));
            total.sum += scores[i];
            total.magnitude += fabsl(scores[i]);
        }
        total.magnitude += t < steps.length ? fabsl(peak_score(model, path[t])) : 0;
    }
    return total;
}

void solve(const tw_hmm_sample *sample) {
    assert_true(tw_solve_hmm_sample(sample));
    for (int64_t s = 0; s < tw_sample_sequences(sample); s++) {
        const span steps = sequence_span(sample, s);
        const double found = sample->log_probabilities[s];
        if (sample->dead_ends[s] >= 0) {
            assert_true(found == -INFINITY);
            for (int64_t t = 0; t < steps.length; t++)
                assert_int_equal(sample->paths[steps.first + t], -1);
            continue;
        }
        const path_score score = score_path(sample, steps, sample->paths + steps.first);
        const long double error = 4 * DBL_EPSILON * (8 + (double)steps.length / 16);
        assert_int_equal(score.dead_end, -1);
        if (!(fabsl(found - score.sum) <= error * (1 + score.magnitude)))
            fail_msg("sequence %ld scores %.17g, not %.17Lg", s, found, score.sum);
    }
}

tw_hmm_sample *draw_solved(tw_hmm_recipe recipe) {
    tw_hmm_sample *sample = tw_draw_hmm_sample(recipe);
    assert_non_null(sample);
    solve(sample);
    return sample;
}
