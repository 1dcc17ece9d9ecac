/* The command line of truewarp search. */
#ifndef CLI_SEARCH_ARGUMENTS_H
#define CLI_SEARCH_ARGUMENTS_H

#include "edit/matching.h"

typedef struct {
    matching_options matching;
    bool has_least_similarity;
    double least_similarity;
    int64_t top; /* or 0 */
    bool best, both_strands, paf, matrix;
} search_arguments;

/* Ends the program on bad usage, or if a file cannot be read or written. */
search_arguments parse_search_arguments(int argc, char **argv);

#endif
