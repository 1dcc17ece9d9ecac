/* The header is the line that names both coordinates: a plain line, or else a comment above the
 * rows. Without one, the rows start at the first line that could be one, even a faulty one. Only
 * lines above the header or the rows are skipped, and none of them that could be a point. */
#include "formats/text_layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/cells.h"
#include "formats/column_comments.h"
#include "formats/decimal.h"
#include "formats/numeral.h"
#include "formats/pattern.h"

#define TITLE_ADVICE "start it with # if it is a title"

enum { NO_LINE = -1 };

typedef struct {
    text_head head;
    collector *points;
    cells row, names;
    int64_t header;               /* the line that `names` holds, or NO_LINE */
    const text_line *near_header; /* one that was passed over, but might have been meant as such */
    text_layout layout;
} survey;

static int64_t next_plain(text_head head, int64_t from) {
    while (from < head.count && head.lines[from].comment)
        from++;
    return from;
}

static void split(cells *row, const char *line, char separator) {
    if (cells_split(row, line, separator) != ROW_ENDED)
        row->count = row->filled = 0;
}

/* Whether the cell is a number, or stands where one should. */
static bool is_value(const cells *row, int64_t place) {
    if (place >= row->count || !*row->text[place])
        return false;
    const char *cell = row->text[place];
    return parse_decimal(cell, &(double){0}) || is_missing_value(cell) || !strcmp(cell, "--") ||
           (isdigit((unsigned char)cell[strspn(cell, "+-.")]) && !matches(cell, "[a-z]{2}"));
}

static bool has_value(const cells *row) {
    for (int64_t i = 0; i < row->count; i++)
        if (is_value(row, i))
            return true;
    return false;
}

/* The one that finds two numbers, and leaves the least else. */
static char best_separator(cells *row, const char *line) {
    char best = ' ';
    int64_t best_score = INT64_MIN;
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split(row, line, *separator);
        int64_t numeric = 0;
        int64_t score = 0;
        for (int64_t i = 0; i < row->count; i++) {
            const bool number = parse_decimal(row->text[i], &(double){0});
            numeric += number;
            score += number ? 1 : -(*row->text[i] != '\0');
        }
        score += numeric >= 2 ? INT32_MAX : 0;
        if (row->count >= 2 && score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

static column_names names_of(const survey *table) {
    return (column_names){table->names.count, table->names.text};
}

/* Splits a line into names. What is in brackets belongs to the name before it. */
static void split_names(survey *table, int64_t index, char separator) {
    enum { HIDDEN = '\x1F' };
    const char *line = table->head.lines[index].text;
    if (table->head.lines[index].comment) {
        line += strspn(line, "# \t");
        const size_t label = strcspn(line, CELL_SEPARATORS);
        line += label && line[label - 1] == ':' ? label : 0; /* as in "# columns: ra dec" */
    }
    char *copy = copy_text(line);
    for (char *open = copy, *close;
         (open = strpbrk(open, "([")) && (close = strpbrk(open, ")]"));) {
        while (separator == ' ' && open > copy && open[-1] == ' ')
            open--;
        for (; open < close; open++)
            *open = (char)(*open == separator ? HIDDEN : *open);
    }
    split(&table->names, copy, separator);
    free(copy);
    for (int64_t i = 0; i < table->names.count; i++)
        for (char *c = table->names.text[i]; (c = strchr(c, HIDDEN));)
            *c = separator;
}

static bool is_prose(const cells *words) {
    static const char *const small[] = {"and", "are", "for", "from", "in", "is", "of", "the", "&"};
    for (int64_t i = 0; i < words->count; i++)
        for (size_t k = 0; k < sizeof small / sizeof *small; k++)
            if (!strcasecmp(words->text[i], small[k]))
                return true;
    return false;
}

/* Takes the line for the header if it names both coordinates. */
static bool try_header(survey *table, int64_t index) {
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split_names(table, index, *separator);
        if (coordinates_named(names_of(table), table->points->wanted) < 2)
            continue;
        if (*separator != ' ' || !is_prose(&table->names)) {
            table->header = index;
            return true;
        }
        table->near_header = &table->head.lines[index];
    }
    return false;
}

/* Takes the line for the header if it has a name for each column. */
static bool try_any_names(survey *table, int64_t index) {
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split_names(table, index, *separator);
        if (table->names.filled >= 2 && table->names.filled == table->layout.least &&
            !is_prose(&table->names) && !has_value(&table->names)) {
            table->header = index;
            return true;
        }
    }
    return false;
}

static void measure(survey *table, const cells *model, int64_t index) {
    table->layout.least = model->filled;
    table->layout.most = model->count;
    table->layout.model_line = table->head.lines[index].number;
}

/* A line of dashes, as under the names in a printed table. */
static bool is_rule(const char *line) {
    return !line[strspn(line, "-=+:" CELL_SEPARATORS)] &&
           (strstr(line, "---") || strchr(line, '='));
}

/* Returns the line below the header that has the columns' units, or NO_LINE. */
static int64_t start_below_header(survey *table) {
    int64_t units = NO_LINE;
    int64_t index = next_plain(table->head, table->header + 1);
    for (; index < table->head.count; index = next_plain(table->head, index + 1)) {
        const char *line = table->head.lines[index].text;
        split(&table->row, line, table->names.separator);
        if (units == NO_LINE && !has_value(&table->row) &&
            matches(line, "(^|[^a-z])(deg|rad|arcmin|arcsec|h:m:s)"))
            units = index;
        else if (!is_rule(line))
            break;
    }
    table->layout.first_row = index;
    return units;
}

static int64_t place_without_names(const char *request, role which) {
    return request && place_of(request) != NO_COLUMN ? place_of(request) : (int64_t)which;
}

/* The last line of the head is taken to be a row. */
static void start_without_header(survey *table) {
    const text_head head = table->head;
    const catalogue_columns *wanted = table->points->wanted;
    int64_t last = head.count - 1;
    while (last > 0 && head.lines[last].comment)
        last--;
    const char separator = best_separator(&table->row, head.lines[last].text);
    split(&table->row, head.lines[last].text, separator);
    const int64_t width = table->row.filled;
    int64_t index = next_plain(head, 0);
    for (; index < head.count; index = next_plain(head, index + 1)) {
        split(&table->row, head.lines[index].text, separator);
        if (is_value(&table->row, place_without_names(wanted->ra, RA)) ||
            is_value(&table->row, place_without_names(wanted->dec, DEC)) ||
            (table->row.filled == width && has_value(&table->row)))
            break;
    }
    table->layout.first_row = index;
}

static bool fits_names(survey *table, const char *line, char separator) {
    split(&table->row, line, separator);
    return table->row.count >= table->names.filled && table->row.filled <= table->names.count;
}

static void measure_first_row(survey *table) {
    const char *line = table->head.lines[table->layout.first_row].text;
    table->layout.separator = best_separator(&table->row, line);
    split(&table->row, line, table->layout.separator);
    measure(table, &table->row, table->layout.first_row);
}

/* The header need not use the separator of the rows, as np.savetxt takes it as it is given. */
static void match_header(survey *table) {
    const catalogue_columns *wanted = table->points->wanted;
    const char *line = table->head.lines[table->layout.first_row].text;
    const bool by_place = wanted->ra && place_of(wanted->ra) != NO_COLUMN && wanted->dec &&
                          place_of(wanted->dec) != NO_COLUMN;
    if (!fits_names(table, line, table->layout.separator)) {
        if (fits_names(table, line, table->names.separator) || !table->row.count) {
            table->layout.separator = table->names.separator;
        } else if (by_place) {
            table->names.text = NULL;
            table->names.count = table->layout.most;
            return;
        }
    }
    measure(table, &table->names, table->header);
}

/* Looks above the rows, from the nearest line up. Returns names that the caller must free if they
 * come from numbered comments. */
static column_names find_other_names(survey *table) {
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
    const text_line *line = &above.lines[table->header];
    if (line->comment && !wanted->ra && !wanted->dec &&
        !coordinates_named(names_of(table), wanted)) {
        table->header = NO_LINE;
        if (table->layout.least > 2)
            table->near_header = line;
    }
    return (column_names){0};
}

static void warn_about(const survey *table, const text_line *line, const char *what) {
    warn_user("%s, line %" PRId64 ": '%s' %s", table->points->file, line->number,
              excerpt_of(line->text).text, what);
}

/* Says so where the usual reading of a file has something against it. */
static void warn_of_doubts(const survey *table, bool unit_stated) {
    const catalogue_columns *wanted = table->points->wanted;
    const text_line *first = &table->head.lines[table->layout.first_row];
    if (!table->layout.named && table->near_header && !wanted->ra)
        warn_about(table, table->near_header,
                   "is not a header that names the coordinates, so they are taken from the first "
                   "two columns; see --ra and --dec");
    if (!table->layout.named && matches(first->text, "^0,1(,2(,3(,4,.*)?)?)?$"))
        warn_about(table, first, "is taken as a point; remove it if it is the header of pandas");
    for (int64_t i = 0; i < table->layout.first_row && !unit_stated && !wanted->unit; i++) {
        const text_line *line = &table->head.lines[i];
        const bool gave_names = i == table->header && table->layout.named;
        if (!gave_names && matches(line->text, "(^|[^a-z])rad(ians?)?([^a-z]|$)"))
            warn_about(table, line, "speaks of radians, but degrees are taken; see --unit");
    }
}

static void check_titles(survey *table, int64_t units) {
    const collector *points = table->points;
    for (int64_t i = 0; i < table->layout.first_row; i++) {
        const text_line *line = &table->head.lines[i];
        if (line->comment || i == table->header || i == units || is_rule(line->text))
            continue;
        split(&table->row, line->text, table->layout.separator);
        if (is_value(&table->row, points->places[RA]) && is_value(&table->row, points->places[DEC]))
            fail("%s, line %" PRId64 ": '%s' is above the header, but may be a row; " TITLE_ADVICE,
                 points->file, line->number, excerpt_of(line->text).text);
        if (table->header < i || has_value(&table->row))
            warn_about(table, line, "is taken as a title");
    }
}

static excerpt stated_unit(survey *table, column_names columns, role which, int64_t units) {
    const int64_t place = table->points->places[which];
    if (units == NO_LINE)
        return ecsv_unit(table->head, columns.names ? columns.names[place] : "");
    split(&table->row, table->head.lines[units].text, table->layout.separator);
    if (table->row.count < table->layout.least || place >= table->row.count)
        fail("%s, line %" PRId64 ": seems to give units, but not one for each column",
             table->points->file, table->head.lines[units].number);
    const char *cell = table->row.text[place];
    return strpbrk(cell, "([") ? unit_in_name(cell) : excerpt_of(cell);
}

static void settle_columns(survey *table, int64_t units) {
    collector *points = table->points;
    measure_first_row(table);
    const column_names numbered =
        table->header == NO_LINE ? find_other_names(table) : (column_names){0};
    column_names columns = numbered.names ? numbered : (column_names){table->layout.most, NULL};
    if (table->header != NO_LINE) {
        match_header(table);
        columns = names_of(table);
    }
    const text_line *first = &table->head.lines[table->layout.first_row];
    if (columns.count < 2)
        fail("%s, line %" PRId64 ": '%s' is not a row of two or more cells; " TITLE_ADVICE,
             points->file, first->number, excerpt_of(first->text).text);
    choose_columns(points->file, columns, points->wanted, points->places);
    check_titles(table, units);
    const excerpt ra_unit = stated_unit(table, columns, RA, units);
    const excerpt dec_unit = stated_unit(table, columns, DEC, units);
    collect_units(points, columns, ra_unit.text, dec_unit.text);
    table->layout.named = columns.names;
    warn_of_doubts(table, *ra_unit.text || (columns.names &&
                                            *unit_in_name(columns.names[points->places[RA]]).text));
    free_names(numbered);
}

text_layout find_layout(text_head head, collector *points) {
    survey table = {head, points, .header = NO_LINE};
    cells_create(&table.row);
    cells_create(&table.names);
    int64_t units = NO_LINE;
    for (int64_t i = next_plain(head, 0); i < head.count && !try_header(&table, i);)
        i = next_plain(head, i + 1);
    if (table.header != NO_LINE)
        units = start_below_header(&table);
    else if (head.count)
        start_without_header(&table);
    if (table.layout.first_row < head.count)
        settle_columns(&table, units);
    cells_free(&table.row);
    cells_free(&table.names);
    return table.layout;
}
