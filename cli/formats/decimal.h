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

#endif
