/* What a run measures: its counts of pairs, and the correlation function that they give. */
#ifndef CLI_WTHETA_MEASUREMENT_H
#define CLI_WTHETA_MEASUREMENT_H

#include "wtheta/survey.h"

/* In the order in which they are counted. The largest is first, so that a GPU worth starting is
 * started for it, and is there for the others. */
typedef enum { RR, DR, RD, DD, TERMS } term_kind;

/* Into which a term is cut. Checkpoints count in them, so this is fixed. */
enum { PARTS = 1 << 20 };

typedef struct {
    const char *name; /* NULL if the run has no such term */
    int sides;        /* 1 for the pairs within a catalogue */
    role roles[2];
    bool reused;
    int64_t done;     /* of its PARTS */
    uint64_t *totals; /* of those, on rank 0; NULL until they are needed */
    tw_pair_counts counts;
} term;

typedef struct {
    const bins *bins;
    tw_pair_options options;
    term terms[TERMS];
    int64_t words;              /* of a term's totals */
    tw_correlation correlation; /* w only with randoms, and errors only with patches too */
    bool weighted;
} measurement;

/* Fails if there are too many bins for these patches, or for a covariance that is asked for. */
void check_size(const wtheta_arguments *arguments, int bin_count, int patches);

/* Makes room for everything that the arguments call for. */
measurement begin_measurement(const wtheta_arguments *arguments, const bins *edges, int patches);
/* The totals of no parts, for the caller to free. Sets `words`. */
uint64_t *empty_totals(tw_context *context, measurement *result);
void estimate_correlation(tw_context *context, const measurement *result);
void free_measurement(measurement *result);

#endif
