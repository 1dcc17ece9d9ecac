/* A float is scaled by a power of ten to 17 digits, in fixed point with 64 bits after the point.
 * Rounding that to fewer digits, and comparing the change with the gap to the next float, tells
 * what printf and strtod would. Where the power is not exact, close calls are left to them. */
#include "formats/digits.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

#define E8 UINT64_C(100000000)
#define E17 (10 * E8 * E8)
#define ZEROS UINT64_C(0x3030303030303030)

/* A digit in each byte, with the first in the lowest. */
static uint64_t eight_digits(uint64_t number) {
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

static char *write_digits(char *to, uint64_t digits, int count) {
    const uint64_t text = htole64(digits | ZEROS);
    memcpy(to, &text, sizeof text);
    return to + count;
}

static char *write_short(char *to, uint64_t number) {
    const uint64_t digits = eight_digits(number);
    const int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    return write_digits(to, digits >> 8 * zeros, 8 - zeros);
}

char *write_unsigned(char *to, uint64_t number) {
    if (number < E8)
        return write_short(to, number);
    if (number < E8 * E8)
        to = write_short(to, number / E8);
    else
        to = write_digits(write_short(to, number / E8 / E8), eight_digits(number / E8 % E8), 8);
    return write_digits(to, eight_digits(number % E8), 8);
}

char *write_signed(char *to, int64_t number) {
    *to = '-';
    return write_unsigned(to + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

typedef struct {
    wide significand; /* of 124 bits, cut off */
    int exponent;
} power;

enum { LEAST_POWER = -293, MOST_POWER = 325, MOST_EXACT_POWER = 25 };

static power normalised(wide significand, int exponent) {
    for (; significand >> 124; exponent++)
        significand >>= 1;
    return (power){significand, exponent};
}

static power power_of_ten(int exponent) {
    static power table[MOST_POWER - LEAST_POWER + 1];
    power *const tens = table - LEAST_POWER;
    if (!tens[0].significand) {
        tens[0] = (power){(wide)1 << 123, -123};
        for (int i = 0; i < MOST_POWER; i++)
            tens[i + 1] = normalised(tens[i].significand * 10, tens[i].exponent);
        for (int i = 0; i > LEAST_POWER; i--)
            tens[i - 1] = normalised((tens[i].significand << 4) / 10, tens[i].exponent - 4);
    }
    return tens[exponent];
}

typedef struct {
    wide value;
    wide above, below; /* half the gap to each neighbour */
    wide slack;        /* far more than their errors, or 0 if they have none */
    bool even;
    int exponent; /* of the first digit */
} scaled;

/* Takes a positive number that is normal in its type, which lacks `unused` bits of a double. */
static scaled scale(double number, int unused) {
    const uint64_t bits = (tw_value){.float64 = number}.uint64;
    const uint64_t one = UINT64_C(1) << 52;
    const uint64_t significand = (bits & (one - 1)) | one;
    const int binary = (int)(bits >> 52) - 1023;
    scaled made = {.even = !(bits >> unused & 1), .exponent = binary * 78913 >> 18}; /* log10(2) */
    for (;; made.exponent++) {
        const int places = 16 - made.exponent;
        const power ten = power_of_ten(places);
        const int shift = 52 - binary - ten.exponent - 64;
        made.value = ((ten.significand >> 64) * significand << (64 - shift)) +
                     ((wide)(uint64_t)ten.significand * significand >> shift);
        if (made.value >> 64 >= E17)
            continue;
        made.above = ten.significand >> (shift + 1 - unused);
        made.below = made.above >> (significand == one);
        made.slack = places >= 0 && places <= MOST_EXACT_POWER ? 0 : 1 << 24;
        return made;
    }
}

static bool too_close(const scaled *number, wide a, wide b) {
    return a - b + number->slack < 2 * number->slack;
}

typedef enum { DIFFERS, READS_BACK, IN_DOUBT } verdict;

/* Rounds to a multiple of `unit`, with halves to even. */
static inline verdict round_to(const scaled *number, uint64_t unit, uint64_t *digits) {
    const uint64_t units = (uint64_t)(number->value >> 64) / unit;
    const wide down = number->value - ((wide)(units * unit) << 64);
    const wide up = ((wide)unit << 64) - down;
    const bool raise = down + (units & 1) > up;
    const wide change = raise ? up : down;
    const wide allowed = raise ? number->above : number->below;
    *digits = (units + raise) * unit;
    if (too_close(number, down, up) || too_close(number, change, allowed))
        return IN_DOUBT;
    return change < allowed + number->even ? READS_BACK : DIFFERS;
}

/* `digits` has 17, or is 10^17. */
static char *lay_out(char *to, uint64_t digits, int exponent, int precision) {
    char text[2 * DIGITS_ROOM] = "0.000";
    char *const first = text + 8;
    exponent += digits == E17;
    char *end = write_unsigned(first, digits);
    while (end[-1] == '0')
        end--;
    const bool scientific = exponent < -4 || exponent >= precision;
    if (!scientific && exponent < 0) {
        memcpy(to, text, 8);
        return (char *)memcpy(to + 1 - exponent, first, 24) + (end - first);
    }
    const int whole = scientific ? 1 : exponent + 1;
    const ptrdiff_t places = end - first - whole;
    memcpy(to, first, 24);
    to[whole] = '.';
    memcpy(to + whole + 1, first + whole, 16);
    to += whole + (places > 0 ? 1 + places : 0);
    if (!scientific)
        return to;
    *to++ = 'e';
    *to++ = exponent < 0 ? '-' : '+';
    *to = '0';
    return write_short(to + (abs(exponent) < 10), (uint64_t)abs(exponent));
}

static char *write_by_trial(char *to, bool single, double number) {
    for (int precision = single ? FLT_DIG : DBL_DIG;; precision++) {
        const int length = snprintf(to, DIGITS_ROOM - 1, "%.*g", precision, number);
        if ((single ? strtof(to, NULL) : strtod(to, NULL)) == number)
            return to + length;
    }
}

/* It is inlined for each type, which makes the units constants. */
__attribute__((always_inline)) static inline char *write_positive(char *to, bool single,
                                                                  double number) {
    const scaled exact = scale(number, single ? DBL_MANT_DIG - FLT_MANT_DIG : 0);
    uint64_t unit = single ? 1000 * E8 : 100;
    const int tries = single ? 4 : 3;
#pragma GCC unroll 4
    for (int extra = 0; extra < tries; extra++, unit /= 10) {
        uint64_t digits;
        const verdict found = round_to(&exact, unit, &digits);
        if (found == READS_BACK)
            return lay_out(to, digits, exact.exponent, (single ? FLT_DIG : DBL_DIG) + extra);
        if (found == IN_DOUBT)
            break;
    }
    return write_by_trial(to, single, number);
}

char *write_float(char *to, tw_type type, double number) {
    const bool single = type == TW_FLOAT32;
    *to = '-';
    to += signbit(number) != 0;
    number = fabs(number);
    if (number == 0)
        return write_short(to, 0);
    if (!isfinite(number))
        return stpcpy(to, isnan(number) ? "nan" : "inf");
    if (number <= (single ? FLT_MIN : DBL_MIN))
        return write_by_trial(to, single, number);
    return single ? write_positive(to, true, number) : write_positive(to, false, number);
}
