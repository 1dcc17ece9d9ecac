#include "viterbi/observations.h"

#include <inttypes.h>

#include "failure.h"
#include "formats/npy.h"

row_meaning meaning_of_rows(const markov_model *model) {
    const tw_hmm *hmm = &model->hmm;
    if (hmm->means)
        return (row_meaning){TW_OBSERVED_FEATURES, FEATURE, hmm->features, "feature"};
    if (hmm->logs)
        return (row_meaning){TW_OBSERVED_SCORES, SCORE, hmm->states, "state"};
    return (row_meaning){TW_OBSERVED_LIKELIHOODS, PROBABILITY, hmm->states, "state"};
}

void number_sequences(observations *observed, int64_t count, int64_t length) {
    for (int64_t i = 0; i < count; i++) {
        char name[24];
        const int size = snprintf(name, sizeof name, "%" PRId64, i);
        buffer_append(&observed->sequences.names, name, (size_t)size);
        records_end_at(&observed->sequences, (i + 1) * length);
    }
}

observations read_observations(const char *path, const markov_model *model) {
    input in = input_open(path);
    observations observed = {records_create(in.name), .type = TW_FLOAT64};
    if (is_npy(&in))
        read_observed_array(&in, model, &observed);
    else if (model->hmm.emissions)
        read_observed_symbols(&in, model, &observed);
    else
        read_observed_table(&in, model, &observed);
    if (!observed.sequences.count)
        fail("%s: %s", in.name,
             in.number ? "has only blank lines or comments" : "the file is empty");
    input_close(&in);
    return observed;
}
