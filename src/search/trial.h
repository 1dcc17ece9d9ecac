/* A random search for the self-test: strings with near copies among them, and every candidate by
 * the reference alone. */
#ifndef TW_SEARCH_TRIAL_H
#define TW_SEARCH_TRIAL_H

#include "edit/reference.h"

/* Over this many indexes, trials go through every mode with every kind of symbols and of lengths.
 */
enum { TW_SEARCH_TRIALS = 72, TW_TRIAL_STRINGS = 300, TW_TRIAL_SYMBOLS = 1 << 13 };

typedef struct tw_trial_strings {
    int64_t offsets[TW_TRIAL_STRINGS + 1];
    uint32_t symbols[TW_TRIAL_SYMBOLS]; /* narrowed in place for bytes */
    int64_t count;
} tw_trial_strings;

typedef struct tw_trial_candidate {
    int32_t query, target, reversed;
    tw_edit_match match;
} tw_trial_candidate;

typedef struct tw_search_trial {
    tw_search_options options; /* the rule, and the strands */
    tw_trial_strings queries, reversed, targets;
    bool self; /* whether the queries are the targets too */
    int64_t count;
    tw_trial_candidate *candidates; /* by query, target, strand and end */
} tw_search_trial;

/* NULL if memory runs out. */
void *tw_search_draw_trial(int index, uint64_t seed);
void tw_search_free_trial(void *trial);

static inline int32_t tw_trial_length(const tw_trial_strings *strings, int64_t index) {
    return (int32_t)(strings->offsets[index + 1] - strings->offsets[index]);
}

#endif
