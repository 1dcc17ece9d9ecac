#include "formats/plain_row.h"

#include <ctype.h>

#include "formats/decimal.h"

/* Between spaces, a tab is one more. */
static bool ends_cell(char c, char separator) {
    return c == separator || !c || (c == '\t' && separator == ' ');
}

static const char *past_padding(const char *text, char separator) {
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

/* The end of a cell that is not needed, or NULL if it may start a comment. */
static const char *skip_cell(const char *text, char separator, bool quoted) {
    if (*text == '#')
        return NULL;
    if (quoted)
        return strchrnul(text, '"');
    while (!ends_cell(*text, separator))
        text++;
    return text;
}

/* A word in the first cell may label a row of totals. */
static bool is_word(const char *text, const char *end) {
    const char *next = text;
    while (next < end && isalpha((unsigned char)*next))
        next++;
    return next > text && (next == end || is_space(*next));
}

static int64_t next_needed(const int64_t places[ROLES], int64_t first) {
    int64_t next = INT64_MAX;
    for (role which = RA; which < ROLES; which++)
        if (places[which] >= first && places[which] < next)
            next = places[which];
    return next;
}

bool parse_plain_row(const input *in, const text_layout *layout, const int64_t places[ROLES],
                     char mark, plain_row *row) {
    const char separator = layout->separator;
    const char *const readable = in->line + in->length + INPUT_SLACK;
    const char *next = past_padding(in->line, separator);
    int64_t count = 0;
    int64_t needed = next_needed(places, 0);
    row->has_mark = false;
    for (bool more = true; more; count++) {
        const bool quoted = *next == '"';
        const char *const start = next + quoted;
        if (count == needed) {
            const short_decimal found = take_short_decimal(start, readable, mark);
            next = found.end;
            row->has_mark |= found.has_mark;
            for (role which = RA; which < ROLES; which++)
                if (places[which] == count)
                    row->values[which] = found.value;
            needed = next_needed(places, count + 1);
        } else {
            next = skip_cell(start, separator, quoted);
            if (count == 0 && next && is_word(start, next))
                return false;
        }
        if (!next || (quoted && *next++ != '"'))
            return false;
        if (!quoted && separator != ' ')
            next = past_padding(next, separator);
        if (!ends_cell(*next, separator))
            return false;
        more = *next;
        next = past_padding(next + more, separator);
        more &= *next || separator != ' ';
    }
    return needed == INT64_MAX && count >= layout->least && count <= layout->most;
}
