/* Tab-separated output. */
#ifndef CLI_FORMATS_TABLE_H
#define CLI_FORMATS_TABLE_H

#include <stdint.h>
#include <stdio.h>

#include "formats/records.h"

/* Each writes a cell and then `separator`, such as a tab or a newline. */

/* Tabs, line ends and backslashes are written as \t, \n, \r and \\. */
void table_text(FILE *table, const char *text, size_t length, char separator);
/* A record's name, as text. */
void table_name(FILE *table, const records *all, int64_t index, char separator);
/* An empty CIGAR is written as a star, as in SAM. */
void table_cigar(FILE *table, const tw_strings *cigars, int64_t index, char separator);
/* A negative count is written as NA. */
void table_count(FILE *table, int64_t count, char separator);
/* It reads back as the same bits. NaN is written as NA. */
void table_real(FILE *table, double value, char separator);

#endif
