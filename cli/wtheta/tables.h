/* A measurement as tab-separated text. */
#ifndef CLI_WTHETA_TABLES_H
#define CLI_WTHETA_TABLES_H

#include "wtheta/measurement.h"

/* `path` is NULL for standard output. */
void write_table(const char *path, const measurement *result);

/* A bare matrix, with a row and a column for each bin. */
void write_covariance(const char *path, const measurement *result);

#endif
