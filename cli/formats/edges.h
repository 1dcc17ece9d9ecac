/* The edges of bins as text: one a line, all in one row, or a row "lo hi" for each bin. */
#ifndef CLI_FORMATS_EDGES_H
#define CLI_FORMATS_EDGES_H

/* Returns *bins + 1 rising edges, none of them negative, for the caller to free. Fails with the
 * file, the line and the cause. A heading or comment that names another unit than `unit` gets a
 * warning; if `unit` is NULL, one that names any but degrees is refused. */
double *read_edges(const char *path, const char *unit, int *bins);

#endif
