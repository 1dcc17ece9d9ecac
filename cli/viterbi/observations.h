/* The sequences to decode, in the form that the model and the file call for. */
#ifndef CLI_VITERBI_OBSERVATIONS_H
#define CLI_VITERBI_OBSERVATIONS_H

#include "formats/input.h"
#include "formats/records.h"
#include "viterbi/model.h"

typedef struct {
    records sequences; /* their symbols are the library's values, and their offsets count steps */
    tw_observed kind;
    tw_type type;
} observations;

/* Returns at least one sequence, or fails with the file, the place and the cause. */
observations read_observations(const char *path, const markov_model *model);

static inline const int64_t *offsets_of(const observations *observed) {
    return records_strings(&observed->sequences).offsets;
}

/* A reader for each format. */
void read_observed_symbols(input *in, const markov_model *model, observations *observed);
void read_observed_table(input *in, const markov_model *model, observations *observed);
void read_observed_array(input *in, const markov_model *model, observations *observed);

/* What they are made of. */

/* Ends a message about the first line of text. */
#define HEADING_HINT "; if this line is a heading, start it with '# '"

/* The narrowest kind that holds the model's symbols. */
static inline tw_observed kind_of_symbols(const markov_model *model) {
    return model->hmm.symbols <= 256 ? TW_OBSERVED_BYTES : TW_OBSERVED_SYMBOLS;
}

static inline size_t symbol_size(tw_observed kind) {
    return kind == TW_OBSERVED_BYTES ? sizeof(uint8_t) : sizeof(int32_t);
}

static inline void store_symbol(void *values, tw_observed kind, int64_t step, int32_t symbol) {
    if (kind == TW_OBSERVED_BYTES)
        ((uint8_t *)values)[step] = (uint8_t)symbol;
    else
        ((int32_t *)values)[step] = symbol;
}

/* What a row of numbers for each step stands for. */
typedef struct {
    tw_observed kind;
    quantity each;
    int width;
    const char *column; /* "feature" or "state" */
} row_meaning;

row_meaning meaning_of_rows(const markov_model *model);

/* Ends `count` sequences of one length, and names each by its index. */
void number_sequences(observations *observed, int64_t count, int64_t length);

#endif
