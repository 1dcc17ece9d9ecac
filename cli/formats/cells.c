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

/* Between spaces, a tab is one more. */
static char *copy_line(const cells *row, buffer *to, const char *line, size_t length) {
    char *copy = memcpy(buffer_reserve(to, length + 1), line, length + 1);
    for (char *tab = copy; row->separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return copy;
}

/* Cutting a line in place is several times as fast as libcsv. Returns false if a cell in quotes
 * does not end at its second quote. */
static bool cut_line(cells *row, const char *line) {
    const size_t length = strlen(line);
    const char separator = row->separator;
    char *next = copy_line(row, &row->content, line, length);
    row->text = (char **)buffer_reserve(&row->pointers, (length + 1) * sizeof(char *));
    for (bool more = true; more; next++) {
        while (*next == ' ' || (*next == '\t' && separator != '\t'))
            next++;
        const bool quoted = *next == '"';
        char *start = next + quoted;
        char *end = strchrnul(start, quoted ? '"' : separator);
        if (quoted && (!*end || (end[1] && end[1] != separator)))
            return false;
        next = end + quoted;
        more = *next;
        while (!quoted && start < end && is_space(end[-1]))
            end--;
        *end = '\0';
        if (counts(row, start, (size_t)(end - start), quoted))
            row->text[row->count - 1] = start;
    }
    return true;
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
    char *copy = copy_line(row, &row->line, line, length - 1);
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

static void empty_row(cells *row) {
    row->count = row->filled = 0;
    row->content.size = 0;
    row->ended = row->in_comment = false;
}

row_state cells_split(cells *row, const char *line, char separator) {
    row->separator = separator;
    empty_row(row);
    if (cut_line(row, line))
        return ROW_ENDED;
    empty_row(row);
    csv_fini(&row->parser, NULL, NULL, NULL);
    csv_set_delim(&row->parser, (unsigned char)separator);
    csv_set_space_func(&row->parser, separator == ' '    ? never
                                     : separator == '\t' ? is_blank
                                                         : is_padding);
    return parse_line(row, line, 0);
}

bool cells_split_aligned(cells *row, const char *line, const char *ruler) {
    if (!ruler || strpbrk(line, "\t\""))
        return false;
    const size_t length = strlen(line);
    char *copy = memcpy(buffer_reserve(&row->line, length + 1), line, length + 1);
    char *next = copy;
    for (; *next && *ruler; ruler++) {
        if (*ruler == ' ' && next > copy && ruler[-1] != ' ' && ruler[strspn(ruler, " ")]) {
            if (*next != ' ')
                return false;
            *next = '\t';
        }
        do /* a character of UTF-8 takes one place */
            next++;
        while ((*next & 0xC0) == 0x80);
    }
    return !*next && !*ruler && cells_split(row, copy, '\t') == ROW_ENDED;
}

/* Strictly, so that a stray quote cannot swallow the rows up to the next one. */
row_state cells_continue(cells *row, const char *line) {
    return parse_line(row, line, CSV_STRICT);
}
