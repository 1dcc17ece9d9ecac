/* Paths as an SVG picture. */
#ifndef CLI_VITERBI_PLOT_H
#define CLI_VITERBI_PLOT_H

#include "viterbi/outline.h"

/* Every rank calls it, and rank 0 writes the file. */
void plot_paths(const char *path, outline *paths);

#endif
