/* Pair counts in a JSON file, with what they were counted from. docs/wtheta.md defines it. */
#ifndef CLI_WTHETA_SAVED_H
#define CLI_WTHETA_SAVED_H

#include "wtheta/measurement.h"
#include "wtheta/stored.h"

void save_counts(const char *path, const survey *all, const measurement *result);

/* Reads --counts. */
stored_file read_saved(const wtheta_arguments *arguments, const bins *edges);

/* Fills in each term that was saved for the same catalogues. Fails unless that is so for RR, or for
 * DD where the run or the file has no randoms. */
void reuse_saved(const stored_file *saved, const survey *all, measurement *result);

#endif
