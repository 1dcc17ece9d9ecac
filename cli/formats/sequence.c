#include "formats/sequence.h"

#include <ctype.h>

/* The signs are added, since tests joined by | become a bit test, which is not vectorised. */
static unsigned char is_residue(char c) {
    return ((unsigned char)((c | 0x20) - 'a') < 26) + (c == '-') + (c == '.') + (c == '*') +
           (c == '?');
}

char line_marker(const input *in) {
    size_t indent = input_indent(in);
    return (char)(indent < in->length ? in->line[indent] : 0);
}

bool is_comment(const input *in) {
    return line_marker(in) == ';' || line_marker(in) == '#';
}

/* The place of the first byte that a sequence may not have, or the line's length. */
static size_t first_stray(const input *in) {
    size_t i = 0;
    while (i < in->length && (is_residue(in->line[i]) || is_space(in->line[i])))
        i++;
    return i;
}

bool is_sequence(const input *in) {
    return first_stray(in) == in->length;
}

void append_name(const input *in, records *all) {
    size_t first = input_indent(in) + 1;
    while (first < in->length && is_space(in->line[first]))
        first++;
    size_t end = first;
    while (end < in->length && !is_space(in->line[end]))
        end++;
    buffer_append(&all->names, in->line + first, end - first);
}

static void append_spaced(const input *in, records *all) {
    size_t stray = all->own_symbols ? in->length : first_stray(in);
    if (stray < in->length) {
        unsigned char c = (unsigned char)in->line[stray];
        if (isgraph(c))
            input_fail(in, "'%c' in column %zu cannot be part of a sequence" FORMAT_HINT, c,
                       stray + 1);
        input_fail(in, "byte 0x%02X in column %zu cannot be part of a sequence" FORMAT_HINT, c,
                   stray + 1);
    }
    for (size_t i = 0; i < in->length; i++)
        if (!is_space(in->line[i]))
            all->symbols.data[all->symbols.size++] = in->line[i];
}

void append_sequence(const input *in, records *all) {
    input_make_room(in, &all->symbols, in->length);
    unsigned char clean = 1; /* without an early exit, so that the loop is vectorised */
    for (size_t i = 0; i < in->length; i++)
        clean &= is_residue(in->line[i]);
    if (clean)
        buffer_append(&all->symbols, in->line, in->length);
    else
        append_spaced(in, all);
    if (records_open_size(all) > TW_MAX_LENGTH)
        input_fail(in, "the sequence is longer than the limit of %d", TW_MAX_LENGTH);
}
