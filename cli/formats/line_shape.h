/* What one line of a text table looks like, before the table's layout is known. */
#ifndef CLI_FORMATS_LINE_SHAPE_H
#define CLI_FORMATS_LINE_SHAPE_H

#include "formats/cells.h"

/* A line whose quotes are not closed has no cells. */
void split_line(cells *row, const char *line, char separator);
/* What is in brackets belongs to the name before it. */
void split_names(cells *names, const char *line, bool comment, char separator);

/* The one that finds two numbers, and leaves the least else. It overwrites `row`. */
char best_separator(cells *row, const char *line);

/* Whether the cell is a number, or stands where one should. */
bool is_value(const cells *row, int64_t place);
bool has_value(const cells *row);
bool is_prose(const cells *words);
/* A line of dashes, as under the names in a printed table. */
bool is_rule(const char *line);

#endif
