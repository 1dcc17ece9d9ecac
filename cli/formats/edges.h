/* The edges of bins as text: one a line, all in one row, or a row "lo hi" for each bin. */
#ifndef CLI_FORMATS_EDGES_H
#define CLI_FORMATS_EDGES_H

/* Returns *bins + 1 rising edges, none of them negative, for the caller to free. Fails with the
 * file, the line and the cause. */
double *read_edges(const char *path, int *bins);

#endif
