/* The best path through each sequence. */
#ifndef CLI_VITERBI_DECODING_H
#define CLI_VITERBI_DECODING_H

#include "viterbi/arguments.h"
#include "viterbi/observations.h"

/* Of some sequences of a batch. They and their steps count from the first of them. */
typedef struct {
    const observations *observed;
    int64_t first, count;
    int64_t first_step; /* in the file */
    int64_t *offsets;
    tw_viterbi_results found;
} decoding;

/* Takes the sequences from `first` up to `end`. Fails for anything but those without a path. */
decoding decode(tw_context *context, const viterbi_arguments *arguments,
                const observations *observed, int64_t first, int64_t end);
void free_decoding(decoding *result);

/* Writes a message for each sequence without a path. Returns true if there is none. */
bool report_dead_ends(FILE *messages, const decoding *result);

static inline bool has_path(const decoding *result, int64_t sequence) {
    return result->found.dead_ends[sequence] < 0;
}

static inline int state_at(const decoding *result, int64_t step) {
    return result->found.state_size == 1 ? ((const uint8_t *)result->found.paths)[step]
                                         : ((const uint16_t *)result->found.paths)[step];
}

#endif
