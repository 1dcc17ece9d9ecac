#include "formats/numeral.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

static bool is_integer(const char *text) {
    text += *text == '-' || *text == '+';
    return *text && !text[strspn(text, "0123456789")];
}

static long double parse_float(const char *text, tw_type type, char **end) {
    return type == TW_FLOAT32   ? strtof(text, end)
           : type == TW_FLOAT64 ? strtod(text, end)
                                : strtold(text, end);
}

bool parse_numeral(const char *text, tw_type type, numeral *number) {
    const bool negative = *text == '-';
    number->integer = is_integer(text);
    if (number->integer) {
        errno = 0;
        const long double size = strtoull(text + negative, NULL, 10);
        number->value = negative ? -size : size;
        if (!errno)
            return true;
    }
    char *end;
    errno = 0;
    number->value = parse_float(text, type, &end);
    if (errno && isinf(number->value))
        number->value = negative ? -LDBL_MAX : LDBL_MAX;
    if (end > text)
        return !*end && !strpbrk(text, "xX("); /* strtod also takes 0x10 and nan(1) */
    *number = (numeral){!strcasecmp(text, "true"), true};
    return number->value || !strcasecmp(text, "false");
}

bool is_missing_value(const char *text) {
    static const char *const words[] = {"", "NA", "N/A", "<NA>", "null", "None", "nil", "missing"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (!strcasecmp(text, words[i]))
            return true;
    /* A first cell with a spreadsheet's error, in any language: #N/A, #NV, #DIV/0!, #NAME? */
    const size_t length = strcspn(text, ",;|\t \"");
    if (*text != '#' || length < 3 || text[length] == ' ')
        return false;
    return strchr("!?", text[length - 1]) || (length == 4 && !strncasecmp(text, "#N/", 3)) ||
           (length == 3 && !strncasecmp(text, "#NV", 3));
}

bool starts_with_letter(const char *text) {
    utf8proc_int32_t first = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &first);
    const utf8proc_category_t category = utf8proc_category(first);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

spelling spell_double(double number) {
    spelling spelled;
    *write_float(spelled.text, TW_FLOAT64, number) = '\0';
    return spelled;
}
