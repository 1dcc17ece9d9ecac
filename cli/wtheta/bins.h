/* The edges that --bins and --bin-unit ask for. */
#ifndef CLI_WTHETA_BINS_H
#define CLI_WTHETA_BINS_H

#include "options.h"

typedef struct {
    const char *text, *unit;
    bool unit_given; /* or else it is the default */
    /* What the text means: a file, or else a range. */
    const char *path;
    bool logarithmic;
    double low, high;
    int count;
} bins_request;

typedef struct {
    int count;
    const char *unit;
    double *edges;   /* count + 1, in that unit */
    double *degrees; /* the same for the library */
} bins;

/* Fills in what the text means, or ends the program with a usage message. */
void parse_bins(struct argp_state *state, bins_request *request);

/* A range gives the same bits on every machine. Fails unless the edges rise within 0 to 180
 * degrees. */
bins make_bins(const bins_request *request);
void free_bins(bins *made);

#endif
