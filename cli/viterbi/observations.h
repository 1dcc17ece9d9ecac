/* The sequences to decode, in batches, and in the form that the model and the file call for. */
#ifndef CLI_VITERBI_OBSERVATIONS_H
#define CLI_VITERBI_OBSERVATIONS_H

#include "formats/npy.h"
#include "formats/records.h"
#include "viterbi/model.h"

typedef struct observations {
    records sequences; /* their symbols are the library's values, and their offsets count steps */
    tw_observed kind;
    tw_type type;
    int64_t first_step; /* how many came before this batch */
    bool more;          /* whether another may follow */

    const markov_model *model;
    input in;
    size_t batch_size; /* in bytes, as records_size counts them; a batch ends once it has as many */
    void (*read_batch)(struct observations *observed);
    bool (*read_record)(input *in, records *all); /* for FASTA and FASTQ */
    npy_array array;
    array_shape shape;
} observations;

/* These fail with the file, the place and the cause. */

/* Reads the first batch. Each has at least one sequence. */
observations open_observations(const char *path, const markov_model *model);
/* Returns false after the last batch. */
bool next_observations(observations *observed);
void close_observations(observations *observed);

/* In the whole file: a guess until its end, or 0 for none. */
int64_t expected_steps(const observations *observed);

static inline const int64_t *offsets_of(const observations *observed) {
    return records_strings(&observed->sequences).offsets;
}

/* A reader for each format. They fill an empty batch, and set `more`. */
void read_observed_symbols(observations *observed);
void read_observed_table(observations *observed);
/* Reads the header, and chooses the reader for what the array holds. */
void open_observed_array(observations *observed);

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

/* The bytes of a step's values. */
size_t step_size(const observations *observed);

/* Ends `count` sequences of one length, and names each by its index. */
void number_sequences(observations *observed, int64_t count, int64_t length);

#endif
