/* Dense and banded models, which may prefer to stay in their state, on every kind of observation.
 */
#include "primitive/exercises.h"

#include <inttypes.h>

#include "primitive/values.h"
#include "viterbi/variants.h"

enum { SYMBOLS = 8, FEATURES = 3, MOST_CELLS = 20000000 };

typedef struct {
    tw_hmm model;
    tw_observations observations;
    tw_viterbi_results results;
} arguments;

/* Probabilities, or other positive numbers. Most are small. */
static tw_status draw_positive(tw_exercise *exercise, tw_type type, int64_t count, void **numbers) {
    const int size = tw_type_size(type);
    TW_TRY(tw_exercise_host(exercise, (size_t)(count * size), numbers));
    uint64_t random = tw_random(&exercise->random);
    for (int64_t i = 0; i < count; i++) {
        const double fraction = tw_random_fraction(&random);
        tw_set_value(*numbers, size, i,
                     tw_from_double(type, 0.002 + fraction * fraction * fraction));
    }
    return TW_OK;
}

static tw_status draw_placed(tw_exercise *exercise, tw_type type, int64_t count,
                             const void **numbers) {
    void *host;
    TW_TRY(draw_positive(exercise, type, count, &host));
    *numbers = host;
    return tw_exercise_place(exercise, (size_t)(count * tw_type_size(type)), numbers);
}

static tw_status draw_transitions(tw_exercise *exercise, tw_hmm *model) {
    const int64_t states = model->states;
    const int size = tw_type_size(model->type);
    const bool banded = states >= 32 && tw_draw_chance(exercise, 0.25);
    const int64_t reach = banded ? tw_draw_between(exercise, 2, (double)states / 8) : states;
    const double staying = tw_draw_chance(exercise, 0.4) ? 8 : 0;
    void *matrix;
    TW_TRY(draw_positive(exercise, model->type, states * states, &matrix));
    for (int64_t from = 0; from < states; from++)
        for (int64_t to = 0; to < states; to++)
            if (to > from + reach || to < from - reach || (to == from && staying > 0))
                tw_set_value(matrix, size, from * states + to,
                             tw_from_double(model->type, to == from ? staying : 0));
    tw_append(exercise->description, sizeof exercise->description, " ways=%" PRId64 "%s",
              TW_MIN(2 * reach + 1, states), staying > 0 ? " sticky" : "");
    model->transitions = matrix;
    return tw_exercise_place(exercise, (size_t)(states * states * size), &model->transitions);
}

static tw_status draw_observed(tw_exercise *exercise, tw_hmm *model, tw_observations *observed) {
    const int64_t steps = observed->steps;
    if (observed->kind == TW_OBSERVED_LIKELIHOODS)
        return draw_placed(exercise, observed->type, steps * model->states, &observed->values);
    if (observed->kind == TW_OBSERVED_FEATURES) {
        model->features = FEATURES;
        TW_TRY(tw_draw_numbers(exercise, model->type, model->states * FEATURES, &model->means));
        TW_TRY(draw_placed(exercise, model->type, model->states * FEATURES, &model->variances));
        return tw_draw_numbers(exercise, observed->type, steps * FEATURES, &observed->values);
    }
    model->symbols = SYMBOLS;
    TW_TRY(draw_placed(exercise, model->type, model->states * SYMBOLS, &model->emissions));
    uint8_t *symbols;
    TW_TRY(tw_exercise_host(exercise, (size_t)steps, &symbols));
    for (int64_t step = 0; step < steps; step++)
        symbols[step] = (uint8_t)tw_random_below(&exercise->random, SYMBOLS);
    observed->values = symbols;
    return tw_exercise_place(exercise, (size_t)steps, &observed->values);
}

static tw_status cut_sequences(tw_exercise *exercise, int64_t count, tw_observations *observed) {
    int64_t *offsets;
    const size_t bytes = (size_t)(count + 1) * sizeof *offsets;
    TW_TRY(tw_exercise_host(exercise, bytes, &offsets));
    for (int64_t i = 0; i <= count; i++)
        offsets[i] = observed->steps * i / count;
    observed->sequences = (tw_segments){offsets, count};
    return tw_exercise_place(exercise, bytes, &observed->sequences.offsets);
}

static tw_status draw(tw_exercise *exercise) {
    static const tw_observed kinds[] = {TW_OBSERVED_BYTES, TW_OBSERVED_BYTES,
                                        TW_OBSERVED_LIKELIHOODS, TW_OBSERVED_FEATURES};
    static const char *const kind_names[] = {"", "symbols", "features", "likelihoods"};
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    *a = (arguments){TW_HMM_INIT, TW_OBSERVATIONS_INIT, TW_VITERBI_RESULTS_INIT};
    const double sums = tw_draw_work(exercise, 5e3, 6e8, 4e9);
    const int64_t states = tw_draw_between(exercise, 2, fmin(sqrt(sums / 60), 1500));
    const int64_t steps = (int64_t)TW_CLAMP(sums / (double)(states * (states + 40) + 300), 12,
                                            (double)MOST_CELLS / (double)states);
    const int64_t count =
        tw_draw_chance(exercise, 0.35) ? 1 : tw_draw_between(exercise, 1, (double)steps / 30);
    a->model.states = (int)states;
    a->model.type = a->observations.type = tw_draw_chance(exercise, 0.5) ? TW_FLOAT32 : TW_FLOAT64;
    a->observations.kind = TW_DRAW_FROM(exercise, kinds);
    a->observations.steps = steps;
    tw_append(exercise->description, sizeof exercise->description,
              "%s %s sequences=%" PRId64 " length=%" PRId64 " states=%" PRId64,
              tw_type_name(a->model.type), kind_names[a->observations.kind], count, steps / count,
              states);
    TW_TRY(draw_transitions(exercise, &a->model));
    TW_TRY(draw_observed(exercise, &a->model, &a->observations));
    TW_TRY(cut_sequences(exercise, count, &a->observations));
    return tw_exercise_output(exercise, (size_t)steps * a->results.state_size, &a->results.paths);
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    return tw_viterbi(exercise->context, exercise->memory, &a->model, &a->observations, NULL,
                      &a->results);
}

const tw_exercises tw_viterbi_exercises = {draw, run};
