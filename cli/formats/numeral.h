/* One number as text. */
#ifndef CLI_FORMATS_NUMERAL_H
#define CLI_FORMATS_NUMERAL_H

#include <stdio.h>

#include "formats/digits.h"

#define NO_BREAK_SPACE "\u00A0"
#define TYPESET_MINUS "\u2212"

typedef struct {
    long double value; /* finite unless the text says inf or nan */
    bool integer;      /* written with digits alone, or as true or false */
} numeral;

/* Whether all of the text is a number. For a float `type`, anything but an integer of up to 64 bits
 * is rounded to it here, as rounding twice could miss the nearest float. */
bool parse_numeral(const char *text, tw_type type, numeral *number);

/* What programs write for a value that they lack. It is never a heading or a comment. */
bool is_missing_value(const char *text);

/* In any script, as a heading does. */
bool starts_with_letter(const char *text);

typedef struct {
    char text[DIGITS_ROOM];
} spelling;

/* With no more digits than it needs to read back as the same bits. */
spelling spell_double(double number);

#endif
