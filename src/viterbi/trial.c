/* Decodes a sample: with the reference for its answer, or in guarded arrays to compare. */
#include <stdlib.h>

#include "primitive/trial.h"
#include "primitive/types.h"
#include "viterbi/sample.h"

bool tw_solve_hmm_sample(const tw_hmm_sample *sample) {
    tw_context *context = tw_create();
    if (!context)
        return false;
    const tw_viterbi_options options = {sizeof options, sample->grid, 0};
    const tw_viterbi_results results = {sizeof results, sample->paths, sizeof *sample->paths,
                                        sample->log_probabilities, sample->dead_ends};
    tw_force_variant(context, "viterbi", "reference");
    const tw_status status = tw_viterbi(context, TW_MEMORY_HOST, &sample->model,
                                        &sample->observations, &options, &results);
    tw_destroy(context);
    return status == TW_OK || status == TW_NO_PATH;
}

static tw_hmm place_model(tw_trial *trial, tw_hmm model) {
    const int size = tw_type_size(model.type);
    const int64_t states = model.states;
    model.start = tw_trial_input(trial, "the start", size, states, model.start);
    model.transitions =
        tw_trial_input(trial, "the transitions", size, states * states, model.transitions);
    model.end = tw_trial_input(trial, "the end", size, states, model.end);
    model.emissions =
        tw_trial_input(trial, "the emissions", size, states * model.symbols, model.emissions);
    model.means = tw_trial_input(trial, "the means", size, states * model.features, model.means);
    model.variances =
        tw_trial_input(trial, "the variances", size, states * model.features, model.variances);
    return model;
}

static tw_observations place_observations(tw_trial *trial, const tw_hmm_sample *sample) {
    tw_observations observations = sample->observations;
    const tw_observed kind = observations.kind;
    const int size = kind == TW_OBSERVED_BYTES     ? 1
                     : kind == TW_OBSERVED_SYMBOLS ? 4
                                                   : tw_type_size(observations.type);
    const int width = kind <= TW_OBSERVED_BYTES      ? 1
                      : kind == TW_OBSERVED_FEATURES ? sample->model.features
                                                     : sample->model.states;
    observations.values = tw_trial_input(trial, "the observations", size,
                                         observations.steps * width, observations.values);
    observations.sequences = tw_trial_segments(trial, observations.sequences);
    return observations;
}

/* The paths with states of `size` bytes, or NULL. */
static void *narrowed_paths(const tw_hmm_sample *sample, size_t size) {
    void *paths = tw_poisoned((size_t)sample->observations.steps * size);
    for (int64_t step = 0; paths && step < sample->observations.steps; step++) {
        if (size == 1)
            ((uint8_t *)paths)[step] = (uint8_t)sample->paths[step];
        else if (size == 2)
            ((uint16_t *)paths)[step] = (uint16_t)sample->paths[step];
        else
            ((int32_t *)paths)[step] = sample->paths[step];
    }
    return paths;
}

/* TW_OK if the call said rightly whether every sequence has a path. */
static tw_status compare_status(tw_context *context, const tw_hmm_sample *sample, tw_status found) {
    if (found != TW_OK && found != TW_NO_PATH)
        return found;
    tw_status expected = TW_OK;
    for (int64_t s = 0; s < tw_sample_sequences(sample); s++)
        expected = sample->dead_ends[s] < 0 ? expected : TW_NO_PATH;
    if (found != expected)
        return TW_FAIL(context, TW_ERROR_MISMATCH, "the status is %d, not %d", found, expected);
    return TW_OK;
}

tw_status tw_try_hmm_sample(tw_context *context, const tw_hmm_sample *sample, tw_hmm_trial how) {
    void *paths = narrowed_paths(sample, how.state_size);
    if (!paths)
        return TW_OUT_OF_MEMORY(context);
    tw_trial trial = {.context = context, .memory = how.memory, .misaligned = how.misaligned};
    const tw_hmm model = place_model(&trial, sample->model);
    const tw_observations observations = place_observations(&trial, sample);
    const tw_viterbi_options options = {sizeof options, sample->grid, how.memory_budget};
    const int64_t sequences = tw_sample_sequences(sample);
    tw_viterbi_results results = {sizeof results, .state_size = how.state_size};
    results.dead_ends = tw_trial_array(&trial, "the dead ends", sizeof(int64_t), sequences, NULL,
                                       how.without_dead_ends ? NULL : sample->dead_ends);
    results.paths = tw_trial_array(&trial, "the paths", (int)how.state_size, observations.steps,
                                   NULL, how.without_paths ? NULL : paths);
    results.log_probabilities =
        tw_trial_array(&trial, "the log-probabilities", sizeof(double), sequences, NULL,
                       how.without_log_probabilities ? NULL : sample->log_probabilities);
    tw_status status = trial.status;
    if (status == TW_OK)
        status = compare_status(
            context, sample,
            tw_viterbi(context, how.memory, &model, &observations, &options, &results));
    status = tw_trial_end(&trial, status);
    free(paths);
    return status;
}
