/* What the plot needs of the paths. It is noted batch by batch, and can be sorted into columns only
 * once all steps have been counted. */
#ifndef CLI_VITERBI_OUTLINE_H
#define CLI_VITERBI_OUTLINE_H

#include "formats/spool.h"
#include "viterbi/decoding.h"

enum { MOST_COLUMNS = 636, MOST_ROWS = 190 };

/* A sequence that may be wide enough for borders and a name. */
typedef struct {
    int64_t start, end;
    char name[96]; /* cut past what could be shown */
    size_t length;
} long_sequence;

typedef struct {
    const markov_model *model;
    const char *source;
    bool named; /* whether the rows are labels, or else ranges of states */
    int rows;

    int64_t steps, sequences;
    buffer long_sequences;

    /* Of this rank's shares alone. */
    spool runs;
    int64_t covered, dead;
} outline;

outline make_outline(const markov_model *model, const char *source);
void free_outline(outline *paths);

/* Every rank notes each batch, and then the paths that it finds there. */
void outline_batch(outline *paths, const observations *observed);
void outline_paths(outline *paths, const decoding *result);

typedef struct {
    int columns;
    int64_t dead;                            /* sequences without a path */
    int64_t counts[MOST_COLUMNS][MOST_ROWS]; /* of steps */
} step_grid;

/* Every rank calls it, and frees the result. That of rank 0 counts the steps of all. */
step_grid *count_steps(outline *paths);

static inline int64_t column_start(const outline *paths, const step_grid *grid, int column) {
    return paths->steps * column / grid->columns;
}

#endif
