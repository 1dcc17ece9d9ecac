/* The number in a cell of a text table. */
#ifndef CLI_FORMATS_DECIMAL_H
#define CLI_FORMATS_DECIMAL_H

#include <stdbool.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Whether all of the cell is a number, which is then rounded as strtod does. Its decimal mark may
 * be a comma, and its exponent Fortran's. */
bool parse_decimal(const char *cell, double *number);

typedef struct {
    const char *end; /* NULL if there is none */
    double value;
    bool has_mark;
} short_decimal;

/* The number with which a text starts, rounded likewise but several times as fast as by strtod.
 * Finds none for more than 19 digits, or anything unusual. It may read past the text's NUL, up to
 * `readable`. */
short_decimal take_short_decimal(const char *text, const char *readable, char decimal_mark);

#endif
