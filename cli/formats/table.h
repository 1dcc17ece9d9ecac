/* Tab-separated output. */
#ifndef CLI_FORMATS_TABLE_H
#define CLI_FORMATS_TABLE_H

#include <stdint.h>
#include <stdio.h>

/* Each writes a cell and then `separator`, a tab or a newline. */

/* Tabs, line ends and backslashes are written as \t, \n, \r and \\. */
void table_text(FILE *table, const char *text, size_t length, char separator);
/* A negative count is written as NA. */
void table_count(FILE *table, int64_t count, char separator);
/* It reads back as the same bits. NaN is written as NA. */
void table_real(FILE *table, double value, char separator);

#endif
