/* The cells of a row of a text table. */
#ifndef CLI_FORMATS_CELLS_H
#define CLI_FORMATS_CELLS_H

#include <csv.h>
#include <stdbool.h>
#include <stdint.h>

#include "formats/buffer.h"

/* A space stands for any run of spaces and tabs. */
#define CELL_SEPARATORS "\t;|, "

typedef struct {
    int64_t count;
    int64_t filled; /* without the empty cells at the end */
    char **text;    /* without quotes and the spaces around; valid until the next split */

    struct csv_parser parser;
    buffer line, content, pointers;
    char separator;
    bool ended, in_comment;
} cells;

void cells_create(cells *row);
void cells_free(cells *row);

typedef enum { ROW_ENDED, ROW_IN_QUOTES, ROW_DAMAGED } row_state;

/* Starts a row. It has no cells until it has ended. */
row_state cells_split(cells *row, const char *line, char separator);
/* The same for a line that is aligned with a `ruler` such as "---- --", so that its cells may be
 * empty or hold spaces. Returns false for any other line. */
bool cells_split_aligned(cells *row, const char *line, const char *ruler);
/* Adds the next line to a row that is within quotes. */
row_state cells_continue(cells *row, const char *line);

#endif
