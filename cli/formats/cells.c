#include "formats/cells.h"

#include <string.h>

#include "failure.h"
#include "formats/input.h"

static int is_padding(unsigned char c) {
    return is_space((char)c);
}

/* libcsv would take a separator that is also padding for padding. */
static int is_blank(unsigned char c) {
    return c == ' ';
}

static int never(unsigned char c) {
    (void)c;
    return false;
}

void cells_create(cells *row) {
    *row = (cells){0};
    csv_init(&row->parser, 0);
}

void cells_free(cells *row) {
    csv_free(&row->parser);
    free(row->line.data);
    free(row->content.data);
    free(row->pointers.data);
}

/* Between spaces, only quotes make an empty cell, and a lone # starts a comment. */
static bool counts(cells *row, const char *text, size_t length, bool quoted) {
    if (row->separator == ' ') {
        row->in_comment |= length == 1 && *text == '#';
        if (row->in_comment || (!length && !quoted))
            return false;
    }
    row->count++;
    if (length)
        row->filled = row->count;
    return true;
}

/* Most lines have no quotes, and cutting those in place is several times as fast as libcsv. */
static void cut_line(cells *row, const char *line, size_t length) {
    char *next = memcpy(buffer_reserve(&row->content, length + 1), line, length + 1);
    const char separator = row->separator;
    const char also = (char)(separator == ' ' ? '\t' : separator);
    row->text = (char **)buffer_reserve(&row->pointers, (length + 1) * sizeof(char *));
    for (bool more = true; more; next++) {
        char *start = next;
        while (*next && *next != separator && *next != also)
            next++;
        more = *next;
        char *end = next;
        while (start < end && is_padding(*start))
            start++;
        while (start < end && is_padding(end[-1]))
            end--;
        *end = '\0';
        if (counts(row, start, (size_t)(end - start), false))
            row->text[row->count - 1] = start;
    }
}

/* `text` is NULL for an empty cell without quotes. */
static void add_cell(void *text, size_t length, void *context) {
    cells *row = context;
    const char *cell = text ? text : "";
    if (counts(row, cell, length, text))
        buffer_append(&row->content, cell, length + 1);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((cells *)context)->ended = true;
}

static row_state parse_line(cells *row, const char *line, unsigned char options) {
    const size_t length = strlen(line) + 1;
    char *copy = memcpy(buffer_reserve(&row->line, length), line, length);
    for (char *tab = copy; row->separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    copy[length - 1] = '\n';
    csv_set_opts(&row->parser, options | CSV_REPALL_NL | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    if (csv_parse(&row->parser, copy, length, add_cell, end_row, row) != length)
        return ROW_DAMAGED;
    if (!row->ended)
        return ROW_IN_QUOTES;
    row->text = (char **)buffer_reserve(&row->pointers, (size_t)row->count * sizeof(char *));
    char *cell = row->content.data;
    for (int64_t i = 0; i < row->count; i++, cell += strlen(cell) + 1)
        row->text[i] = cell;
    return ROW_ENDED;
}

row_state cells_split(cells *row, const char *line, char separator) {
    row->count = row->filled = 0;
    row->content.size = 0;
    row->separator = separator;
    row->ended = row->in_comment = false;
    const char *stop = strchrnul(line, '"');
    if (!*stop) {
        cut_line(row, line, (size_t)(stop - line));
        return ROW_ENDED;
    }
    csv_fini(&row->parser, NULL, NULL, NULL);
    csv_set_delim(&row->parser, (unsigned char)separator);
    csv_set_space_func(&row->parser, separator == ' '    ? never
                                     : separator == '\t' ? is_blank
                                                         : is_padding);
    return parse_line(row, line, 0);
}

/* Strictly, so that a stray quote cannot swallow the rows up to the next one. */
row_state cells_continue(cells *row, const char *line) {
    return parse_line(row, line, CSV_STRICT);
}
