/* How a text table is laid out, judged by its first lines. */
#ifndef CLI_FORMATS_TEXT_LAYOUT_H
#define CLI_FORMATS_TEXT_LAYOUT_H

#include "formats/collector.h"

typedef struct {
    int64_t number;
    char *text;
    bool comment;
    bool unended; /* the last, without a newline */
} text_line;

typedef struct {
    text_line *lines; /* without the blank ones */
    int64_t count;
} text_head;

enum { NO_LINE = -1 };

typedef struct {
    /* Places among the lines of the head. */
    int64_t first_row;            /* their count if there is none */
    int64_t header, units, nulls; /* or NO_LINE */
    const text_line *near_header; /* one that was passed over, but might have been meant as such */
    const char *rule;             /* the text of one below the header, or NULL */
    const char *ruler;            /* the same, if it marks out the columns of the rows */

    bool named; /* whether the columns have names */
    char separator;
    int64_t least, most; /* cells in a row, of which empty ones at the end may be extra */
    int64_t model_line;  /* the number of the line that has so many */
} text_layout;

/* Also chooses the columns and their units, unless there is no row. */
text_layout find_layout(text_head head, collector *points);

#endif
