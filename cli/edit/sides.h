/* The queries and the targets of a comparison, as one kind of symbol. */
#ifndef CLI_EDIT_SIDES_H
#define CLI_EDIT_SIDES_H

#include "edit/matching.h"

typedef struct {
    records side[2];
    int count; /* 1 if the queries are their own targets */
    tw_symbols symbols;
} sides;

/* Reads the operands, and folds their case where it is to be ignored. Fails on bad input. */
sides read_sides(const matching_options *options, bool both_strands);
void free_sides(sides *both);

static inline const records *queries_of(const sides *both) {
    return &both->side[0];
}

static inline const records *targets_of(const sides *both) {
    return &both->side[both->count - 1];
}

#endif
