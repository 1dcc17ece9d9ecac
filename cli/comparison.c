#include "comparison.h"

#include <math.h>
#include <string.h>

#include "formats/numeral.h"

comparison parse_comparison(struct argp_state *state, const char *text) {
    static const struct {
        const char *sign;
        tw_keep keep;
    } signs[] = {{"!=", TW_KEEP_NOT_EQUAL},     {"==", TW_KEEP_EQUAL}, {"<=", TW_KEEP_LESS_EQUAL},
                 {">=", TW_KEEP_GREATER_EQUAL}, {"=", TW_KEEP_EQUAL},  {"<", TW_KEEP_LESS},
                 {">", TW_KEEP_GREATER}};
    const char *start = text + strspn(text, " ");
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        const size_t length = strlen(signs[i].sign);
        if (strncmp(start, signs[i].sign, length) != 0)
            continue;
        const char *bound = start + length + strspn(start + length, " ");
        numeral number;
        if (!parse_numeral(bound, TW_FLOAT64, &number))
            break;
        if (isnan(number.value))
            argp_error(state, "--keep cannot compare with NaN; '>=-inf' drops the NaNs");
        return (comparison){signs[i].keep, bound};
    }
    argp_error(state, "--keep takes <, <=, >, >=, == or != and a number, as in '>0', not '%s'",
               text);
    return (comparison){0};
}

/* No value of the type lies between the bound and the one that stands for it. */
void set_comparison(comparison test, tw_type type, tw_compact_options *options) {
    numeral bound;
    parse_numeral(test.bound, type, &bound);
    options->keep = test.keep;
    options->value = nearest_value(type, bound.value);
    const long double nearest = number_at(&options->value, type, 0);
    if (nearest == bound.value)
        return;
    if (test.keep == TW_KEEP_LESS || test.keep == TW_KEEP_LESS_EQUAL) {
        options->keep = nearest < bound.value ? TW_KEEP_LESS_EQUAL : TW_KEEP_LESS;
    } else if (test.keep == TW_KEEP_GREATER || test.keep == TW_KEEP_GREATER_EQUAL) {
        options->keep = nearest < bound.value ? TW_KEEP_GREATER : TW_KEEP_GREATER_EQUAL;
    } else if (is_float(type)) { /* nothing equals the bound, as nothing equals a NaN */
        options->value = nearest_value(type, NAN);
    } else {
        options->value = nearest_value(type, INFINITY);
        options->keep = test.keep == TW_KEEP_EQUAL ? TW_KEEP_GREATER : TW_KEEP_LESS_EQUAL;
    }
}
