/* The header is the line that names both coordinates: a plain line, or else a comment above the
 * rows. Without one, the rows start at the first line that could be one, even a faulty one. Only
 * lines above the header or the rows are skipped, and none of them that could be a point. */
#include "formats/text_layout.h"

#include <inttypes.h>

#include "failure.h"
#include "formats/column_comments.h"
#include "formats/ipac.h"
#include "formats/line_shape.h"
#include "formats/pattern.h"
#include "formats/preamble.h"

typedef struct {
    text_head head;
    collector *points;
    cells row, names; /* those of the header, once it is found */
    text_layout layout;
} finder;

static int64_t next_plain(text_head head, int64_t from) {
    while (from < head.count && head.lines[from].comment)
        from++;
    return from;
}

static column_names names_of(const finder *table) {
    return (column_names){table->names.count, table->names.text};
}

/* Takes the line for the header if it names both coordinates. */
static bool try_header(finder *table, int64_t index) {
    const text_line *line = &table->head.lines[index];
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split_names(&table->names, line->text, line->comment, *separator);
        if (coordinates_named(names_of(table), table->points->wanted) < 2)
            continue;
        if (*separator != ' ' || !is_prose(&table->names)) {
            table->layout.header = index;
            return true;
        }
        table->layout.near_header = line;
    }
    return false;
}

/* Takes the line for the header if it has a name for each column. */
static bool try_any_names(finder *table, int64_t index) {
    const text_line *line = &table->head.lines[index];
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split_names(&table->names, line->text, line->comment, *separator);
        if (table->names.filled >= 2 && table->names.filled == table->layout.least &&
            !is_prose(&table->names) && !has_value(&table->names)) {
            table->layout.header = index;
            return true;
        }
    }
    return false;
}

static void measure(finder *table, const cells *model, int64_t index) {
    table->layout.least = model->filled;
    table->layout.most = model->count;
    table->layout.model_line = table->head.lines[index].number;
}

/* Passes over rules and a row of units. */
static void start_below_header(finder *table) {
    int64_t index = unwrap_ipac(table->head, &table->layout);
    if (index) {
        split_names(&table->names, table->head.lines[table->layout.header].text, false, ' ');
        table->layout.first_row = next_plain(table->head, index);
        return;
    }
    index = next_plain(table->head, table->layout.header + 1);
    for (; index < table->head.count; index = next_plain(table->head, index + 1)) {
        const char *line = table->head.lines[index].text;
        split_line(&table->row, line, table->names.separator);
        if (table->layout.units == NO_LINE && !has_value(&table->row) &&
            matches(line, "(^|[^a-z])(deg|rad|arcmin|arcsec|h:m:s)"))
            table->layout.units = index;
        else if (is_rule(line))
            table->layout.rule = line;
        else
            break;
    }
    table->layout.first_row = index;
}

static int64_t place_without_names(const char *request, role which) {
    return request && place_of(request) != NO_COLUMN ? place_of(request) : (int64_t)which;
}

/* The last line of the head is taken to be a row. */
static void start_without_header(finder *table) {
    const text_head head = table->head;
    const catalogue_columns *wanted = table->points->wanted;
    int64_t last = head.count - 1;
    while (last > 0 && head.lines[last].comment)
        last--;
    const char separator = best_separator(&table->row, head.lines[last].text);
    split_line(&table->row, head.lines[last].text, separator);
    const int64_t width = table->row.filled;
    int64_t index = next_plain(head, 0);
    for (; index < head.count; index = next_plain(head, index + 1)) {
        split_line(&table->row, head.lines[index].text, separator);
        if (is_value(&table->row, place_without_names(wanted->ra, RA)) ||
            is_value(&table->row, place_without_names(wanted->dec, DEC)) ||
            (table->row.filled == width && has_value(&table->row)))
            break;
    }
    table->layout.first_row = index;
}

static bool fits_names(finder *table, const char *line, char separator) {
    split_line(&table->row, line, separator);
    return table->row.count >= table->names.filled && table->row.filled <= table->names.count;
}

static void measure_first_row(finder *table) {
    const char *line = table->head.lines[table->layout.first_row].text;
    table->layout.separator = best_separator(&table->row, line);
    split_line(&table->row, line, table->layout.separator);
    measure(table, &table->row, table->layout.first_row);
}

/* Whether the rule marks out a column for each name, and the first row keeps to them. */
static bool is_aligned(finder *table) {
    const char *rule = table->layout.rule;
    return rule && table->names.separator == ' ' &&
           cells_split_aligned(&table->row, table->head.lines[table->layout.first_row].text,
                               rule) &&
           table->row.count == table->names.count;
}

/* The header need not use the separator of the rows, as np.savetxt takes it as it is given. */
static void match_header(finder *table) {
    const catalogue_columns *wanted = table->points->wanted;
    const char *line = table->head.lines[table->layout.first_row].text;
    const bool by_place = wanted->ra && place_of(wanted->ra) != NO_COLUMN && wanted->dec &&
                          place_of(wanted->dec) != NO_COLUMN;
    if (is_aligned(table)) {
        table->layout.ruler = table->layout.rule;
        table->layout.separator = ' ';
    } else if (!fits_names(table, line, table->layout.separator)) {
        if (fits_names(table, line, table->names.separator) || !table->row.count) {
            table->layout.separator = table->names.separator;
        } else if (by_place) {
            table->names.text = NULL;
            table->names.count = table->layout.most;
            return;
        }
    }
    measure(table, &table->names, table->layout.header);
}

/* Looks above the rows, from the nearest line up. Returns names that the caller must free if they
 * come from numbered comments. */
static column_names find_other_names(finder *table) {
    const text_head above = {table->head.lines, table->layout.first_row};
    const catalogue_columns *wanted = table->points->wanted;
    const column_names numbered = numbered_names(above, table->layout.most);
    if (coordinates_named(numbered, wanted))
        return numbered;
    free_names(numbered);
    for (int64_t i = above.count - 1; i >= 0; i--)
        if (try_header(table, i))
            return (column_names){0};
    if (!above.count || !try_any_names(table, above.count - 1))
        return (column_names){0};
    const text_line *line = &above.lines[table->layout.header];
    if (line->comment && !wanted->ra && !wanted->dec &&
        !coordinates_named(names_of(table), wanted)) {
        table->layout.header = NO_LINE;
        /* Two words are more often a title than names, unless the first is a latitude. */
        if (table->layout.least > 2 ||
            matches(table->names.text[0], "^(g?lat(itude)?|theta|b|y)([^a-z]|$)"))
            table->layout.near_header = line;
    }
    return (column_names){0};
}

static void settle_columns(finder *table) {
    collector *points = table->points;
    measure_first_row(table);
    const column_names numbered =
        table->layout.header == NO_LINE ? find_other_names(table) : (column_names){0};
    column_names columns = numbered.names ? numbered : (column_names){table->layout.most, NULL};
    if (table->layout.header != NO_LINE) {
        match_header(table);
        columns = names_of(table);
    }
    const text_line *first = &table->head.lines[table->layout.first_row];
    if (columns.count < 2)
        fail("%s, line %" PRId64 ": '%s' is not a row of two or more cells; " TITLE_ADVICE,
             points->file, first->number, excerpt_of(first->text).text);
    choose_columns(points->file, columns, points->wanted, points->places);
    table->layout.named = columns.names;
    read_preamble(table->head, &table->layout, columns, points);
    free_names(numbered);
}

text_layout find_layout(text_head head, collector *points) {
    finder table = {head, points,
                    .layout = {.header = NO_LINE, .units = NO_LINE, .nulls = NO_LINE}};
    cells_create(&table.row);
    cells_create(&table.names);
    for (int64_t i = next_plain(head, 0); i < head.count && !try_header(&table, i);)
        i = next_plain(head, i + 1);
    if (table.layout.header != NO_LINE)
        start_below_header(&table);
    else if (head.count)
        start_without_header(&table);
    if (table.layout.first_row < head.count)
        settle_columns(&table);
    cells_free(&table.row);
    cells_free(&table.names);
    return table.layout;
}
