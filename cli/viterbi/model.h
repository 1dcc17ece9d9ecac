/* A hidden Markov model from its JSON file, which docs/decoding.md defines. */
#ifndef CLI_VITERBI_MODEL_H
#define CLI_VITERBI_MODEL_H

#include "viterbi/alphabet.h"
#include "viterbi/arguments.h"
#include "viterbi/values.h"

typedef struct {
    const char *source; /* for messages */
    tw_hmm hmm;         /* in float64 */
    bool float32;       /* whether the transitions came so */
    alphabet symbols;

    /* States with one name share a label. Labels are numbered as they first occur. */
    json_t *label_names; /* a list of strings */
    int *labels;         /* for each state */
} markov_model;

/* Fails with the file, the key and the cause. */
markov_model read_model(const viterbi_arguments *arguments);
void free_model(markov_model *model);

static inline const char *label_name(const markov_model *model, int label) {
    return json_string_value(json_array_get(model->label_names, (size_t)label));
}

#endif
