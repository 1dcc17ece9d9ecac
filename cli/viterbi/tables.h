/* Paths as text. */
#ifndef CLI_VITERBI_TABLES_H
#define CLI_VITERBI_TABLES_H

#include "viterbi/decoding.h"

/* `path` is NULL for standard output. */
void write_decoding(const char *path, path_format format, const decoding *result);

#endif
