/* One number as text. */
#ifndef CLI_FORMATS_NUMERAL_H
#define CLI_FORMATS_NUMERAL_H

#include <stdio.h>

#include "formats/types.h"

typedef struct {
    long double value; /* finite unless the text says inf or nan */
    bool integer;      /* written with digits alone, or as true or false */
} numeral;

/* Whether all of the text is a number. For a float `type`, anything but an integer of up to 64 bits
 * is rounded to it here, as rounding twice could miss the nearest float. */
bool parse_numeral(const char *text, tw_type type, numeral *number);

/* Writes a line. A float reads back as the same bits, and never as an integer. */
void print_numeral(FILE *file, tw_type type, long double number);

#endif
