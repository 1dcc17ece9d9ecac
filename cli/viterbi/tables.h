/* Paths as text. */
#ifndef CLI_VITERBI_TABLES_H
#define CLI_VITERBI_TABLES_H

#include "viterbi/decoding.h"

void write_heading(FILE *table, path_format format);
void write_decoding(FILE *table, path_format format, const decoding *result);

#endif
