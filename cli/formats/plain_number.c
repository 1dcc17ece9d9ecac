#include "formats/plain_number.h"

#include <float.h>
#include <math.h>

#include "formats/decimal.h"

static bool store_integer(uint64_t size, bool negative, tw_type type, tw_value *value) {
    const uint64_t bits = negative ? -size : size;
    switch (type) {
    case TW_INT32:
    case TW_UINT32:
        value->uint32 = (uint32_t)bits;
        return type == TW_INT32 ? size <= INT32_MAX : bits <= UINT32_MAX && !negative;
    case TW_INT64:
    case TW_UINT64:
        value->uint64 = bits;
        return type == TW_INT64 ? size <= INT64_MAX : !negative;
    case TW_FLOAT32:
        value->float32 = (float)(int64_t)size;
        value->uint32 |= (uint32_t)negative << 31;
        return size <= 1 << FLT_MANT_DIG;
    default:
        value->float64 = (double)(int64_t)size;
        value->uint64 |= (uint64_t)negative << 63;
        return size <= UINT64_C(1) << DBL_MANT_DIG;
    }
}

/* Rounding a second time gives the nearest float32, unless the first landed midway between two. */
static bool narrow(tw_value *value) {
    const uint64_t half = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    const double number = value->float64;
    if ((value->uint64 & (2 * half - 1)) == half || fabs(number) > FLT_MAX ||
        (number != 0 && fabs(number) < FLT_MIN))
        return false;
    value->float32 = (float)number;
    return true;
}

/* parse_decimal takes more than text of one column may have, such as either decimal mark. */
static bool has_plain_ending(const char *rest, char mark) {
    if (*rest == mark)
        rest++;
    while (is_digit(*rest))
        rest++;
    if (*rest == 'e' || *rest == 'E')
        rest += 1 + (rest[1] == '-' || rest[1] == '+');
    while (is_digit(*rest))
        rest++;
    return !*rest && is_digit(rest[-1]);
}

plain_form parse_plain_number(const char *text, tw_type type, bool decimal_comma, tw_value *value) {
    enum { MOST_DIGITS = 19 };
    const char *const start = text + (*text == '-');
    const char *end = start;
    uint64_t size = 0;
    for (; is_digit(*end); end++)
        size = 10 * size + (uint64_t)(*end - '0');
    if (end == start || end - start > MOST_DIGITS)
        return NOT_PLAIN;
    if (!*end)
        return store_integer(size, start > text, type, value) ? PLAIN_INTEGER : NOT_PLAIN;
    const bool plain = is_float(type) && has_plain_ending(end, decimal_comma ? ',' : '.') &&
                       parse_decimal(text, &value->float64) && isfinite(value->float64) &&
                       (type == TW_FLOAT64 || narrow(value));
    return plain ? PLAIN_DECIMAL : NOT_PLAIN;
}
