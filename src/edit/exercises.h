/* Random strings for the exercises of edit distance, alignment and search. */
#ifndef TW_EDIT_EXERCISES_H
#define TW_EDIT_EXERCISES_H

#include "tune/exercise.h"

typedef struct tw_string_kind {
    int letters; /* over 26 take 32 bits each */
    int64_t count, length;
    double spread; /* the share of the length by which a string may be shorter */
} tw_string_kind;

static inline tw_symbols tw_symbols_of(tw_string_kind kind) {
    return kind.letters > 26 ? TW_SYMBOLS_UINT32 : TW_SYMBOLS_BYTES;
}

/* In host memory. */
tw_status tw_draw_strings(tw_exercise *exercise, tw_string_kind kind, tw_strings *strings);

/* Copies, with `divergence` edits a symbol, of the sources in turn, or of stretches of those that
 * are longer than the kind. At a divergence of 1 they are unrelated. */
tw_status tw_draw_mutants(tw_exercise *exercise, tw_string_kind kind, const tw_strings *sources,
                          double divergence, tw_strings *strings);

tw_status tw_place_strings(tw_exercise *exercise, tw_symbols symbols, tw_strings *strings);

typedef struct tw_drawn_batch {
    tw_strings queries, targets;
    tw_edit_options options;
    tw_edit_results results;
} tw_drawn_batch;

/* Makes such a batch the exercise's arguments. */
tw_status tw_draw_batch(tw_exercise *exercise, double cells, double most_symbols, bool limits);

#endif
