/* Paths as an SVG picture. */
#ifndef CLI_VITERBI_PLOT_H
#define CLI_VITERBI_PLOT_H

#include "viterbi/decoding.h"

void plot_paths(const char *path, const decoding *result);

#endif
