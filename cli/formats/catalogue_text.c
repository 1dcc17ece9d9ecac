/* A table as text. The first lines are held back until they have told the layout; from the first
 * row on, every line but comments and empty ones must be a point. */
#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/catalogue_formats.h"
#include "formats/cells.h"
#include "formats/decimal.h"
#include "formats/ipac.h"
#include "formats/numeral.h"
#include "formats/pattern.h"
#include "formats/plain_row.h"
#include "formats/text_layout.h"

/* The header must be among so many plain lines. */
enum { HEAD_PLAIN_LINES = 50, MOST_HEAD_LINES = 100000, MOST_LINE = 1 << 20, MOST_HEAD = 1 << 26 };
/* The first rows show how many decimals the last should have. */
enum { WATCHED_ROWS = 1000 };
_Static_assert((int)WATCHED_ROWS >= (int)HEAD_PLAIN_LINES, "a later row is the input's own line");

typedef struct {
    input *in;
    collector *points;
    text_head head;
    text_layout layout;
    int64_t next; /* among the lines of the head */
    cells row;
    excerpt nulls[ROLES];           /* what an IPAC table writes for a missing value */
    size_t least_decimals;          /* in the last cell of the first rows */
    int64_t point_line, comma_line; /* the last with each decimal mark, or 0 */
} reader;

/* Skips blank lines and rows of empty cells. */
static bool read_line(input *in, text_line *line) {
    while (input_next(in)) {
        char *start = in->line + input_indent(in);
        if (!is_digit(*start) && !start[strspn(start, CELL_SEPARATORS)])
            continue;
        const bool comment = *start == '#' && !is_missing_value(start);
        *line = (text_line){in->number, comment ? start : in->line, comment, in->exhausted};
        return true;
    }
    return false;
}

static text_head read_head(input *in) {
    buffer lines = {0};
    int64_t count = 0;
    size_t size = 0;
    text_line line;
    for (int plain = 0; plain < HEAD_PLAIN_LINES && read_line(in, &line); plain += !line.comment) {
        line.comment |= !plain && is_ipac_comment(line.text);
        size += in->length;
        if (size > MOST_HEAD)
            input_fail(in, "more than the limit of %d bytes above the rows", MOST_HEAD);
        if (line.comment && count >= MOST_HEAD_LINES)
            input_fail(in, "more than the limit of %d comments above the rows", MOST_HEAD_LINES);
        line.text = copy_text(line.text);
        buffer_append(&lines, &line, sizeof line);
        count++;
    }
    return (text_head){(text_line *)lines.data, count};
}

static bool next_line(reader *file, text_line *line) {
    if (file->next == file->head.count)
        return read_line(file->in, line);
    *line = file->head.lines[file->next++];
    return true;
}

static void split_row(reader *file, text_line line) {
    const text_layout *layout = &file->layout;
    row_state state = cells_split_aligned(&file->row, line.text, layout->ruler)
                          ? ROW_ENDED
                          : cells_split(&file->row, line.text, layout->separator);
    const bool may_continue = layout->separator != ' ';
    size_t size = 0;
    for (text_line more;
         state == ROW_IN_QUOTES && may_continue && size <= MOST_LINE && next_line(file, &more);) {
        size += strlen(more.text) + 1;
        state = cells_continue(&file->row, more.text);
        line.text = "..."; /* reading on has overwritten it */
    }
    if (state != ROW_ENDED)
        fail("%s, line %" PRId64 ": a quote is not closed where its cell ends", file->in->name,
             line.number);
    const cells *row = &file->row;
    if (row->filled && (row->count < layout->least || row->filled > layout->most))
        fail("%s, line %" PRId64 ": '%s' has %" PRId64 " cell%s, but line %" PRId64 " has %" PRId64
             "%s",
             file->in->name, line.number, excerpt_of(line.text).text, row->count,
             row->count == 1 ? "" : "s", layout->model_line, layout->least,
             file->points->count ? ""
                                 : "; name every column, or give --ra and --dec as places from 1");
}

/* The label of a row that a spreadsheet adds below the others. */
static bool is_summary(const char *cell) {
    static const char *const labels[] = {"total", "totals", "sum", "mean", "average"};
    for (size_t i = 0; *cell >= 'A' && i < sizeof labels / sizeof *labels; i++)
        if (!strcasecmp(cell, labels[i]))
            return true;
    return false;
}

static const char *why_not_a_number(role which, const char *cell) {
    if (is_missing_value(cell) || !strcmp(cell, "--"))
        return "is a missing value";
    if (which <= DEC && matches(cell, "^[-+]?[0-9]+([:hd ]|\u00B0) *[0-9]"))
        return "is sexagesimal; " SEXAGESIMAL_ADVICE;
    return "is not a number";
}

static void read_cell(reader *file, role which, int64_t line) {
    const int64_t place = file->points->places[which];
    const char *cell = place < file->row.count ? file->row.text[place] : "";
    const bool null = *file->nulls[which].text && !strcmp(cell, file->nulls[which].text);
    if (null || !parse_decimal(cell, collect_values(file->points, which, 1)))
        fail("%s, line %" PRId64 ": the %s '%s' %s", file->in->name, line, role_names[which],
             excerpt_of(cell).text, why_not_a_number(which, null ? "" : cell));
    const char *mark = cell; /* it comes so early that strpbrk would be slower */
    while (*mark && *mark != '.' && *mark != ',')
        mark++;
    if (*mark)
        *(*mark == '.' ? &file->point_line : &file->comma_line) = line;
    if (file->point_line && file->comma_line)
        fail("%s: line %" PRId64 " has a number with a point and line %" PRId64 " one with a "
             "comma; use one decimal mark, and no thousands separators",
             file->in->name, file->point_line, file->comma_line);
}

static void read_nulls(reader *file) {
    const text_layout *layout = &file->layout;
    if (layout->nulls == NO_LINE ||
        !cells_split_aligned(&file->row, file->head.lines[layout->nulls].text, layout->rule))
        return;
    for (role which = RA; which < ROLES; which++)
        if (collects(file->points, which) && file->points->places[which] < file->row.count)
            file->nulls[which] = excerpt_of(file->row.text[file->points->places[which]]);
}

/* Text has no end mark, but a cut within a number leaves it short of decimals. */
static void watch_for_cut(reader *file, text_line line) {
    enum { LEAST_ROWS = 10 };
    const int64_t above = file->points->count;
    if (above >= WATCHED_ROWS && !line.unended)
        return;
    const char *cell = file->row.text[file->row.count - 1];
    const size_t decimals = strlen(cell + strcspn(cell, ".,"));
    if (line.unended && above >= LEAST_ROWS && decimals < file->least_decimals)
        warn_user("%s, line %" PRId64 ": the file may be truncated: it ends in '%s', without a "
                  "newline, and the rows above have more decimals",
                  file->in->name, line.number, excerpt_of(cell).text);
    if (!above || decimals < file->least_decimals)
        file->least_decimals = decimals;
}

/* Returns false, and takes nothing, unless the line needs no more than to have its numbers read. */
static bool took_plain_row(reader *file, text_line line) {
    collector *points = file->points;
    const char mark = file->comma_line ? ',' : '.';
    plain_row row;
    if (points->count < WATCHED_ROWS || line.unended || file->layout.ruler ||
        file->layout.nulls != NO_LINE || mark == file->layout.separator ||
        !parse_plain_row(file->in, &file->layout, points->places, mark, &row))
        return false;
    for (role which = RA; which < ROLES; which++)
        if (collects(points, which))
            *collect_values(points, which, 1) = row.values[which];
    if (row.has_mark)
        *(mark == '.' ? &file->point_line : &file->comma_line) = line.number;
    collect_row(points, line.number);
    return true;
}

/* Without names, the first column may as well number the rows. */
static void watch_for_index(const reader *file) {
    const collector *points = file->points;
    if (file->layout.named || points->wanted->ra || file->layout.least < 3 || points->count < 10)
        return;
    const double *ra = (const double *)points->values[RA].data;
    for (int64_t i = 0; i < points->count; i++)
        if (ra[i] != (double)(i + (ra[0] == 1)))
            return;
    warn_user("%s: the first column is taken as the right ascension, but seems to number the rows; "
              "see --ra and --dec",
              points->file);
}

/* What np.savetxt makes of [ra, dec] would pass for two points. */
static void refuse_transposed(const reader *file) {
    enum { MANY_CELLS = 10 };
    const collector *points = file->points;
    if (!file->layout.named && !points->wanted->ra && points->count <= ROLES &&
        file->layout.least >= MANY_CELLS)
        fail("%s: has only %" PRId64 " rows, of %" PRId64 " cells; write a row for each point, as "
             "np.column_stack does, or choose the columns with --ra and --dec",
             points->file, points->count, file->layout.least);
}

void read_text_catalogue(input *in, collector *points) {
    in->longest = MOST_LINE;
    reader file = {in, points, .head = read_head(in)};
    file.layout = find_layout(file.head, points);
    file.next = file.layout.first_row;
    cells_create(&file.row);
    if (file.layout.first_row < file.head.count)
        read_nulls(&file);
    for (text_line line; file.layout.first_row < file.head.count && next_line(&file, &line);) {
        if (line.comment || took_plain_row(&file, line) ||
            (file.layout.rule && !strcmp(line.text, file.layout.rule)))
            continue;
        split_row(&file, line);
        if (!file.row.filled)
            continue;
        if (is_summary(file.row.text[0]))
            fail("%s, line %" PRId64 ": '%s' starts a row that is not a point; remove it", in->name,
                 line.number, file.row.text[0]);
        for (role which = RA; which < ROLES; which++)
            if (collects(points, which))
                read_cell(&file, which, line.number);
        watch_for_cut(&file, line);
        collect_row(points, line.number);
    }
    refuse_transposed(&file);
    watch_for_index(&file);
    cells_free(&file.row);
    for (int64_t i = 0; i < file.head.count; i++)
        free(file.head.lines[i].text);
    free(file.head.lines);
}
