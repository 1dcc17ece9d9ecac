/* The command line of truewarp viterbi. */
#ifndef CLI_VITERBI_ARGUMENTS_H
#define CLI_VITERBI_ARGUMENTS_H

#include "options.h"

typedef enum { AS_SEGMENTS, AS_BED, AS_PATH, AS_SUMMARY } path_format;

typedef struct {
    common_options common;
    const char *model, *observations;
    bool logs;
    path_format format;
    const char *plot, *variant; /* or NULL */
    tw_viterbi_options decoding;
} viterbi_arguments;

/* Ends the program on bad usage, or if a file cannot be read or written. */
viterbi_arguments parse_viterbi_arguments(int argc, char **argv);

#endif
