#include "formats/ipac.h"

#include <string.h>

#include "formats/pattern.h"

bool is_ipac_comment(const char *line) {
    return matches(line, "^\\\\( |$|[-a-z0-9_]+ *=)");
}

static bool has_bars(text_head head, int64_t index) {
    return index < head.count && *head.lines[index].text == '|';
}

/* Dashes may pad a name or a type. */
static void remove_bars(char *line) {
    for (char *bar = line; *bar; bar++) {
        if (*bar != '|')
            continue;
        *bar = ' ';
        for (char *before = bar; before > line && before[-1] == '-';)
            *--before = ' ';
        while (bar[1] == '-')
            *++bar = ' ';
    }
}

int64_t unwrap_ipac(text_head head, text_layout *layout) {
    int64_t index = layout->header + 1;
    if (!has_bars(head, layout->header) || !has_bars(head, index) ||
        !matches(head.lines[index].text,
                 "^\\|([- ]*(c|ch|char|d|double|date|f|float|i|int|l|long|r|real)[- ]*\\|)+ *$"))
        return 0;
    remove_bars(head.lines[layout->header].text);
    layout->rule = head.lines[index].text;
    char *types = head.lines[index++].text;
    for (char *c = types, *last = strrchr(types, '|'); c <= last; c++)
        *c = *c == '|' ? ' ' : '-';
    /* A line of units that are all empty was skipped as blank. */
    const text_line *header = &head.lines[layout->header];
    if (has_bars(head, index) &&
        header[2].number - header[1].number <= header[1].number - header->number)
        layout->units = index++;
    if (has_bars(head, index))
        layout->nulls = index++;
    for (int64_t i = layout->header + 2; i < index; i++)
        for (char *c = head.lines[i].text; *c; c++)
            *c = (char)(*c == '|' ? ' ' : *c);
    return index;
}
