/* The test of compact --keep, such as '>=0.5'. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include <argp.h>

#include "truewarp.h"

typedef struct {
    tw_keep keep;
    const char *bound; /* as text, as its value depends on the type */
} comparison;

/* Ends the program with a usage message if the text is not valid. The result points into it. */
comparison parse_comparison(struct argp_state *state, const char *text);

/* Sets a test that the same numbers of `type` pass, even if the type cannot hold the bound. */
void set_comparison(comparison test, tw_type type, tw_compact_options *options);

#endif
