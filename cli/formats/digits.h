/* Numbers written as printf writes them, at many times its speed. */
#ifndef CLI_FORMATS_DIGITS_H
#define CLI_FORMATS_DIGITS_H

#include "formats/types.h"

/* What each of these may overwrite. They return where the number ends, and put no NUL there. */
enum { DIGITS_ROOM = 48 };

char *write_unsigned(char *to, uint64_t number);
char *write_signed(char *to, int64_t number);
/* As %g does, at the lowest precision that reads back as the same `type`: from 6 for float32, and
 * from 15 for float64. */
char *write_float(char *to, tw_type type, double number);

#endif
