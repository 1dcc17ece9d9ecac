/* The queries and the targets of a comparison, a batch at a time, as one kind of symbol. */
#ifndef CLI_EDIT_SIDES_H
#define CLI_EDIT_SIDES_H

#include "edit/matching.h"
#include "edit/pairing.h"

typedef struct {
    bool paired;       /* query i goes with target i, or the only one, rather than with all */
    bool whole;        /* the queries are one batch, as they are without targets */
    bool both_strands; /* they must be nucleotides */
    bool named;        /* as PAF needs */
} side_needs;

typedef struct {
    strings_file side[2];
    int count; /* 1 if the queries are their own targets */
    tw_symbols symbols;

    const matching_options *options;
    side_needs needs;
    bool holds_targets; /* they are all read, and serve every batch */
    bool warned;
    blank_line facing_blank;
} sides;

/* These read a batch, and fold its case where that is to be ignored. They fail on bad input. */
sides open_sides(const matching_options *options, side_needs needs);
/* Returns false if there are no more queries. */
bool next_batch(sides *both);
void free_sides(sides *both);

static inline const records *queries_of(const sides *both) {
    return &both->side[0].batch;
}

static inline const records *targets_of(const sides *both) {
    return &both->side[both->count - 1].batch;
}

#endif
