/* The command line of truewarp wtheta. */
#ifndef CLI_WTHETA_ARGUMENTS_H
#define CLI_WTHETA_ARGUMENTS_H

#include "formats/catalogue.h"
#include "options.h"
#include "wtheta/bins.h"

/* What a catalogue is for. */
typedef enum { DATA, RANDOMS, DATA2, RANDOMS2, ROLES } role;

typedef struct {
    common_options common;
    const char *catalogues[ROLES]; /* paths, or NULL */
    catalogue_columns columns;
    bins_request bins;
    int patches; /* how many to make, or 0 */
    uint64_t seed;
    const char *variant;
    const char *counts;                          /* to read */
    const char *save_counts, *covariance, *plot; /* to write */
    const char *checkpoint;
    double interval; /* between checkpoints, in seconds */
} wtheta_arguments;

/* Ends the program on bad usage, and if an input cannot be read or an output written. */
wtheta_arguments parse_wtheta_arguments(int argc, char **argv);

#endif
