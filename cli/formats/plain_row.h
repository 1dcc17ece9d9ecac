/* A quick way to read a row of a catalogue that is written as programs write them. */
#ifndef CLI_FORMATS_PLAIN_ROW_H
#define CLI_FORMATS_PLAIN_ROW_H

#include "formats/input.h"
#include "formats/text_layout.h"

typedef struct {
    double values[ROLES];
    bool has_mark; /* whether any of them has the decimal mark */
} plain_row;

/* Reads the input's line in one pass, and gives what cells_split and parse_decimal would. Returns
 * false for anything unusual or wrong, which is left to them. `mark` is not the separator. */
bool parse_plain_row(const input *in, const text_layout *layout, const int64_t places[ROLES],
                     char mark, plain_row *row);

#endif
