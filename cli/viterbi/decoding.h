/* The best path through each sequence. */
#ifndef CLI_VITERBI_DECODING_H
#define CLI_VITERBI_DECODING_H

#include "viterbi/arguments.h"
#include "viterbi/observations.h"

typedef struct {
    const markov_model *model;
    const records *sequences;
    const int64_t *offsets;
    tw_viterbi_results found;
} decoding;

/* Fails for anything but sequences without a path. The result points at its inputs. */
decoding decode(tw_context *context, const viterbi_arguments *arguments, const markov_model *model,
                const observations *observed);
void free_decoding(decoding *result);

/* Prints a message for each sequence without a path. Returns true if there is none. */
bool report_dead_ends(const decoding *result);

static inline bool has_path(const decoding *result, int64_t sequence) {
    return result->found.dead_ends[sequence] < 0;
}

/* `step` counts from the start of the first sequence. */
static inline int state_at(const decoding *result, int64_t step) {
    return result->found.state_size == 1 ? ((const uint8_t *)result->found.paths)[step]
                                         : ((const uint16_t *)result->found.paths)[step];
}

#endif
