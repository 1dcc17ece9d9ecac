#include "formats/decimal.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "formats/numeral.h"

static const char *take_digits(const char *text, uint64_t *digits) {
    for (; is_digit(*text); text++)
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    return text;
}

/* The same by words, which spares a branch on the length. Neighbouring digits are joined into
 * pairs, then fours, then all eight. */
static inline const char *take_by_words(const char *text, const char *readable, uint64_t *digits) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t each = 0x0101010101010101;
    for (uint64_t word; readable - text >= 8; text += 8) {
        memcpy(&word, text, 8);
        word = le64toh(word) ^ '0' * each;
        const uint64_t others = (word | (word + 6 * each)) & 0xF0 * each;
        const int count = others ? __builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        *digits = *digits * tens[count] + (uint32_t)(word * 10000 + (word >> 32));
        if (others)
            return text + count;
    }
    return take_digits(text, digits);
}

/* 1 / 5^k is `factor` / 2^`shift`, with the factor cut to a whole number of 62 bits. */
#define SHIFT(power) (125 - __builtin_clzll(power))
#define INVERSE(power)                                                                             \
    { (uint64_t)(((__uint128_t)1 << SHIFT(power)) / (power)), SHIFT(power) }
#define FOUR(power)                                                                                \
    INVERSE(power), INVERSE(5 * (power)), INVERSE(25 * (power)), INVERSE(125 * (power))
#define EIGHT(power) FOUR(power), FOUR(625 * (power))
static const struct {
    uint64_t factor;
    int shift;
} inverse_fives[] = {EIGHT(1ULL), EIGHT(390625ULL), EIGHT(152587890625ULL),
                     FOUR(59604644775390625ULL)};

/* digits / 10^places. Cutting the factor and the product each lose less than 1, so the true value
 * lies between `low` and `low` + 2. Returns false unless both of those round to the same double. */
static bool divide(uint64_t digits, int places, bool negative, double *number) {
    const int spare = __builtin_clzll(digits | 1);
    const int64_t low =
        (int64_t)((__uint128_t)(digits << spare) * inverse_fives[places].factor >> 64);
    const int exponent = 64 - spare - inverse_fives[places].shift - places;
    const uint64_t scale = (uint64_t)negative << 63 | (uint64_t)(1023 + exponent) << 52;
    memcpy(number, &scale, sizeof scale);
    *number *= (double)low;
    return (double)low == (double)(low + 2) || !digits;
}

short_decimal take_short_decimal(const char *text, const char *readable, char decimal_mark) {
    const short_decimal none = {0};
    const char *start = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *mark = take_digits(start, &digits);
    const char *end = *mark == decimal_mark ? take_by_words(mark + 1, readable, &digits) : mark;
    short_decimal found = {.has_mark = end > mark};
    int64_t places = end - mark - found.has_mark;
    if (mark == start || end == mark + 1 || mark - start + places > 19)
        return none;
    if (*end == 'e' && (end[1] == '+' || end[1] == '-')) {
        uint64_t exponent = 0;
        if (take_digits(end + 2, &exponent) != end + 4)
            return none;
        places += end[1] == '-' ? (int64_t)exponent : -(int64_t)exponent;
        end += 4;
    }
    if (places >= 0 && places < (int64_t)(sizeof inverse_fives / sizeof *inverse_fives) &&
        divide(digits, (int)places, *text == '-', &found.value))
        found.end = end;
    return found;
}

static bool parse_short(const char *cell, double *number) {
    const char *end = strchr(cell, '\0');
    short_decimal found = take_short_decimal(cell, end + 1, '.');
    if (found.end && *found.end == ',')
        found = take_short_decimal(cell, end + 1, ',');
    *number = found.value;
    return found.end == end;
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
