#include "formats/preamble.h"

#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/column_comments.h"
#include "formats/line_shape.h"
#include "formats/pattern.h"

/* Hours and arcseconds also measure exposures and sizes, so they must follow a coordinate. */
#define OTHER_UNIT                                                                                 \
    "(^|[^a-z])(rad(ians?)?|(ra|dec|coordinates|positions)[^a-z]+(are )?(in )?"                    \
    "(h|hrs?|hours?|arc ?(min|sec)[a-z]*))([^a-z]|$)"

typedef struct {
    text_head head;
    const text_layout *layout;
    column_names columns;
    const collector *points;
    cells row;
} preamble;

static void warn_about(const preamble *above, const text_line *line, const char *what) {
    warn_user("%s, line %" PRId64 ": '%s' %s", above->points->file, line->number,
              excerpt_of(line->text).text, what);
}

static void check_titles(preamble *above) {
    const collector *points = above->points;
    const text_layout *layout = above->layout;
    for (int64_t i = 0; i < layout->first_row; i++) {
        const text_line *line = &above->head.lines[i];
        if (line->comment || i == layout->header || i == layout->units || i == layout->nulls ||
            is_rule(line->text))
            continue;
        split_line(&above->row, line->text, layout->separator);
        if (is_value(&above->row, points->places[RA]) && is_value(&above->row, points->places[DEC]))
            fail("%s, line %" PRId64 ": '%s' is above the header, but may be a row; " TITLE_ADVICE,
                 points->file, line->number, excerpt_of(line->text).text);
        if (layout->header < i || has_value(&above->row))
            warn_about(above, line, "is taken as a title");
    }
}

static excerpt unit_in_cell(const char *cell) {
    return strpbrk(cell, "([") ? unit_in_name(cell) : excerpt_of(cell);
}

static excerpt stated_unit(preamble *above, role which) {
    const int64_t place = above->points->places[which];
    if (above->layout->units == NO_LINE)
        return ecsv_unit(above->head, above->columns.names ? above->columns.names[place] : "");
    const text_line *line = &above->head.lines[above->layout->units];
    if (!cells_split_aligned(&above->row, line->text, above->layout->rule))
        split_line(&above->row, line->text, above->layout->separator);
    if (above->row.count < above->layout->least || place >= above->row.count)
        fail("%s, line %" PRId64 ": seems to give units, but not one for each column",
             above->points->file, line->number);
    return unit_in_cell(above->row.text[place]);
}

/* A row of units that is a comment, as np.savetxt writes the second line of its header. */
static void find_commented_units(preamble *above, excerpt units[2]) {
    const int64_t *places = above->points->places;
    const cells *row = &above->row;
    for (int64_t i = above->layout->header + 1; i < above->layout->first_row; i++) {
        const char *line = above->head.lines[i].text;
        for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
            split_line(&above->row, line + strspn(line, "# \t"), *separator);
            if (row->count != above->columns.count)
                continue;
            const excerpt ra = unit_in_cell(row->text[places[RA]]);
            const excerpt dec = unit_in_cell(row->text[places[DEC]]);
            if (degrees_per_unit(ra.text) && degrees_per_unit(dec.text)) {
                units[RA] = ra;
                units[DEC] = dec;
            }
        }
    }
}

static void warn_of_doubts(const preamble *above, bool unit_stated) {
    const catalogue_columns *wanted = above->points->wanted;
    const text_layout *layout = above->layout;
    const text_line *first = &above->head.lines[layout->first_row];
    if (!layout->named && layout->near_header && !wanted->ra)
        warn_about(above, layout->near_header,
                   "is not a header that names the coordinates, so they are taken from the first "
                   "two columns; see --ra and --dec");
    if (!layout->named && matches(first->text, "^0,1(,2(,3(,4,.*)?)?)?$"))
        warn_about(above, first, "is taken as a point; remove it if it is the header of pandas");
    for (int64_t i = 0; i < layout->first_row && !unit_stated && !wanted->unit; i++) {
        const text_line *line = &above->head.lines[i];
        const bool gave_names = i == layout->header && layout->named;
        if (!gave_names && matches(line->text, OTHER_UNIT))
            warn_about(above, line, "speaks of another unit, but degrees are taken; see --unit");
    }
}

void read_preamble(text_head head, const text_layout *layout, column_names columns,
                   collector *points) {
    preamble above = {head, layout, columns, .points = points};
    cells_create(&above.row);
    check_titles(&above);
    excerpt units[2] = {stated_unit(&above, RA), stated_unit(&above, DEC)};
    if (!*units[RA].text && !*units[DEC].text)
        find_commented_units(&above, units);
    collect_units(points, columns, units[RA].text, units[DEC].text);
    const bool in_name = columns.names && *unit_in_name(columns.names[points->places[RA]]).text;
    warn_of_doubts(&above, *units[RA].text || in_name);
    cells_free(&above.row);
}
