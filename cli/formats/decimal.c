#include "formats/decimal.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "formats/numeral.h"

_Static_assert(LDBL_MANT_DIG >= 64, "19 digits and 1e27 are exact in a long double");

static const char *take_digits(const char *text, uint64_t *digits) {
    for (; *text >= '0' && *text <= '9'; text++)
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    return text;
}

/* strtod takes most of the time of reading a table. With up to 19 digits, a number is the quotient
 * of two exact long doubles. Rounding that again gives the nearest double, unless the first
 * rounding landed midway between two. Returns false for that, and for anything unusual. */
static bool parse_short(const char *cell, double *number) {
    static const long double tens[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                       1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                       1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                       1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const char *start = cell + (*cell == '-' || *cell == '+');
    uint64_t digits = 0;
    const char *mark = take_digits(start, &digits);
    const char *end = *mark == '.' || *mark == ',' ? take_digits(mark + 1, &digits) : mark;
    int64_t places = end > mark ? end - mark - 1 : 0;
    if (mark == start || end == mark + 1 || mark - start + places > 19)
        return false;
    if (*end == 'e' && (end[1] == '+' || end[1] == '-')) {
        uint64_t exponent = 0;
        if (take_digits(end + 2, &exponent) != end + 4)
            return false;
        places += end[1] == '-' ? (int64_t)exponent : -(int64_t)exponent;
        end += 4;
    }
    if (*end || places < 0 || places >= (int64_t)(sizeof tens / sizeof *tens))
        return false;
    const long double quotient = digits / tens[places];
    const double nearest = (double)quotient;
    const long double mirrored = quotient + (quotient - nearest);
    *number = *cell == '-' ? -nearest : nearest;
    return quotient == nearest || mirrored != (double)mirrored;
}

static bool parse_plain(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] && !strpbrk(text, "xX("); /* not 0x10 or nan(1) */
}

static bool starts_with(const char *text, const char *start) {
    return *text == *start && !strncmp(text, start, strlen(start));
}

bool parse_decimal(const char *cell, double *number) {
    if (parse_short(cell, number) || parse_plain(cell, number))
        return true;
    char plain[80];
    size_t length = 0;
    for (; *cell && length + 1 < sizeof plain; cell++) {
        char c = *cell;
        if (starts_with(cell, TYPESET_MINUS)) {
            c = '-';
            cell += strlen(TYPESET_MINUS) - 1;
        } else if (starts_with(cell, NO_BREAK_SPACE)) {
            c = ' ';
            cell += strlen(NO_BREAK_SPACE) - 1;
        } else if (c == ',' && cell[1]) {
            c = '.';
        } else if ((c == 'D' || c == 'd') && (cell[1] == '+' || cell[1] == '-')) {
            c = 'e';
        }
        plain[length++] = c;
    }
    plain[length] = '\0';
    return !*cell && parse_plain(plain, number);
}
