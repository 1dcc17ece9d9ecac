/* Viterbi's input. Its parts are the observations, the model, and an array that the model may name.
 * Without the model it is one of a few sound ones, so that changes fall on the observations. */
#include <math.h>
#include <string.h>

#include "harness.h"
#include "viterbi/observations.h"

#define TWO_STATES "{\"transmat\": [[1, 2], [3, 4]]"
#define EMITTING TWO_STATES ", \"emissionprob\": [[1, 2, 3, 4], [4, 3, 2, 1]]"

static const char *const sound_models[] = {
    EMITTING ", \"symbols\": \"ACGT\"}",
    EMITTING ", \"symbols\": [\"\u00E9\", \"a b\", \"#\", \">x\"]}",
    EMITTING ", \"symbols\": \"a\u03B2;1\"}",
    EMITTING "}",
    TWO_STATES ", \"means\": [[1, 2], [3, 4]], \"covars\": [1, 2]}",
    TWO_STATES ", \"means\": [1, 2], \"covars\": [1, 2]}",
    TWO_STATES "}"};

static viterbi_arguments arguments = {.model = "model"};

/* As the library will, so that the sanitizer sees an array that is too short. */
static void read_array(const void *values, int rows, int columns) {
    for (int64_t i = 0; values && i < (int64_t)rows * columns; i++)
        assert(!isnan(((const double *)values)[i]));
}

static void check_model(const markov_model *model) {
    const tw_hmm *hmm = &model->hmm;
    read_array(hmm->start, hmm->states, 1);
    read_array(hmm->end, hmm->states, 1);
    read_array(hmm->transitions, hmm->states, hmm->states);
    read_array(hmm->emissions, hmm->states, hmm->symbols);
    read_array(hmm->means, hmm->states, hmm->features);
    read_array(hmm->variances, hmm->states, hmm->features);
    for (int state = 0; state < hmm->states; state++)
        assert(label_name(model, model->labels[state]));
}

static void check_batch(const observations *observed) {
    const records *batch = &observed->sequences;
    const int64_t steps = offsets_of(observed)[batch->count];
    const int symbols = observed->model->hmm.symbols;
    assert((size_t)steps * step_size(observed) <= batch->symbols.capacity);
    const bool bytes = observed->kind == TW_OBSERVED_BYTES;
    for (int64_t i = 0; i < steps && (bytes || observed->kind == TW_OBSERVED_SYMBOLS); i++) {
        const int32_t symbol = bytes ? ((const uint8_t *)batch->symbols.data)[i]
                                     : ((const int32_t *)batch->symbols.data)[i];
        assert((symbol >= 0 && symbol < symbols) ||
               symbol == (bytes ? (uint8_t)TW_MISSING : TW_MISSING));
    }
}

static void read_both(void) {
    markov_model model = read_model(&arguments);
    check_model(&model);
    observations observed = open_observations("input", &model);
    do
        check_batch(&observed);
    while (next_observations(&observed));
    close_observations(&observed);
    free_model(&model);
}

void fuzz(sample input) {
    const unsigned choices = take_choices(&input);
    const char *sound = sound_models[choices / 2 % (sizeof sound_models / sizeof *sound_models)];
    arguments.logs = choices % 2;
    as_file("input", take_part(&input));
    as_file("model", input.size ? take_part(&input) : (sample){sound, strlen(sound)});
    as_file("a.npy", input);
    attempt(read_both);
}
