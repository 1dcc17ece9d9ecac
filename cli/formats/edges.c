/* Comments and empty rows are skipped anywhere, and lines that start with a word above the first
 * number. Edges must rise and bins must touch, which gives away most misreadings. */
#include "formats/edges.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/catalogue.h"
#include "formats/excerpt.h"
#include "formats/input.h"
#include "formats/line_shape.h"
#include "formats/npy.h"
#include "formats/numeral.h"
#include "formats/pattern.h"

#define WRAPPING " \t\"'[]()"

enum { MOST_HEADINGS = 20, MOST_LINE = 1 << 24 };

typedef struct {
    input in;
    const char *unit;
    double *edges;
    int count;
    int columns; /* of the first row */
    int headings;
    bool indexed; /* the first line left its first cell empty, as pandas does above its index */
    char mark;    /* of decimals, once one has been seen */
    const char *advice; /* ends a message about the order of the edges */
} reader;

static char *unwrapped(char *cell) {
    size_t length = strlen(cell);
    while (length && strchr(WRAPPING, cell[length - 1]))
        length--;
    cell[length] = '\0';
    return cell + strspn(cell, WRAPPING);
}

/* Beside another separator a comma is not one. */
static const char *separators_of(const char *line) {
    if (strpbrk(line, ";|"))
        return ";|";
    return strchr(line, ',') && (!strchr(line, '\t') || strstr(line, ",\t")) ? "," : " \t";
}

static double parse_edge(const reader *file, const char *cell) {
    numeral edge;
    if (!parse_numeral(cell, TW_FLOAT64, &edge) || !strpbrk(cell, "0123456789") ||
        !isfinite((double)edge.value))
        input_fail(&file->in, "'%s' is not an angle%s", excerpt_of(cell).text,
                   strchr(cell, ',') ? "; write decimals with a point"
                   : file->count     ? ""
                                     : "; start a title with #");
    if (edge.value < 0)
        input_fail(&file->in, "the edge %.40s is negative", cell);
    return fabs((double)edge.value);
}

/* Between semicolons a comma is a decimal mark, unless the file also has points. */
static void settle_marks(reader *file, char *line) {
    for (char *mark = line; (mark = strpbrk(mark, ".,")); mark++) {
        if (!file->mark)
            file->mark = *mark;
        if (*mark != file->mark)
            input_fail(&file->in, "use one decimal mark, and no thousands separators");
        *mark = '.';
    }
}

static void add_edge(reader *file, const char *cell, bool starts_bin) {
    const double edge = parse_edge(file, cell);
    double *last = file->edges + file->count - (file->count > 0);
    /* Bins that were made as lo + width may miss each other by a rounding error. */
    if (starts_bin && (fabs(edge - *last) > 1e-14 * edge || edge <= last[-1]))
        input_fail(&file->in,
                   "the bin starts at %.40s, but the one before ends at %s; give one edge a line, "
                   "or rows of 'lo hi' that touch, with decimal points",
                   cell, spell_double(*last).text);
    if (starts_bin) {
        *last = edge;
        return;
    }
    if (file->count && edge <= *last)
        input_fail(&file->in, "the edge %.40s is not above %s, the one before it%s", cell,
                   spell_double(*last).text, file->advice);
    if (file->count > TW_MAX_BINS)
        input_fail(&file->in, "more than the limit of %d bins", TW_MAX_BINS);
    file->edges[file->count++] = edge;
}

/* Words that end in a number may as well be a bad first edge, and so are no heading. */
static bool is_heading(const char *line) {
    const char *text = line + strspn(line, WRAPPING ",;|");
    return starts_with_letter(text) && !is_missing_value(text) &&
           !matches(text, "^(nan|inf|infinity)$|[ \t,;|=:\"][.0-9]+(e[-+]?[0-9]+)?[,;|]*$");
}

static void check_named_unit(const reader *file, const char *text) {
    const double taken = file->unit ? degrees_per_unit(file->unit) : 1;
    for (const char *end = text; *end;) {
        const char *word = end++;
        while (isalpha((unsigned char)*word) && isalpha((unsigned char)*end))
            end++;
        excerpt name;
        snprintf(name.text, sizeof name.text, "%.*s", (int)(end - word), word);
        const double named = degrees_per_unit(name.text);
        if (!named || named == taken || named == degrees_per_unit("h")) /* as in Mpc/h */
            continue;
        if (!file->unit)
            input_fail(&file->in, "speaks of %s; give the unit of the edges with --bin-unit",
                       name.text);
        warn_user("%s, line %" PRId64 ": speaks of %s, but the edges are taken in %s",
                  file->in.name, file->in.number, name.text, file->unit);
        return;
    }
}

/* Whether a quote follows a number without having been opened, as in 30" or 5'. */
static bool has_unit_mark(const char *line) {
    const char *mark = strpbrk(line, "'\"#");
    return mark && *mark != '#' && mark > line && isdigit((unsigned char)mark[-1]);
}

static void read_row(reader *file, char *line) {
    if (file->indexed && matches(line, "^[0-9]+,"))
        line = strchr(line, ',');
    else if (!file->count && !file->headings)
        file->indexed = matches(line, "^,[a-z][^,]*(,[a-z][^,]*)?$");
    const bool marked = has_unit_mark(line);
    line = unwrapped(line);
    if (*line == '#' && is_missing_value(line))
        input_fail(&file->in, "'%s' is not an angle", excerpt_of(line).text);
    char *comment = strchrnul(line, '#');
    check_named_unit(file, comment);
    *comment = '\0';
    for (char *space = line; (space = strstr(space, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    line = unwrapped(line);
    if (!file->count && (is_heading(line) || is_rule(line)) && file->headings++ < MOST_HEADINGS) {
        check_named_unit(file, line);
        return;
    }
    if (marked)
        input_fail(&file->in, "write the edges without ' or \", and their unit with --bin-unit");
    const char *separators = separators_of(line);
    if (*separators == ';')
        settle_marks(file, line);
    file->advice = matches(line, "^[0-9]+,[0-9]")
                       ? "; write decimals with a point, and from pandas no header or index"
                       : "";
    int found = 0;
    for (char *cell; (cell = strsep(&line, separators));) {
        cell = unwrapped(cell);
        if (!*cell)
            continue;
        if (file->columns > 2 || (file->columns && found == file->columns))
            input_fail(&file->in, "give one edge a line, one row of edges, or rows of 'lo hi'");
        add_edge(file, cell, file->columns == 2 && !found);
        found++;
    }
    if (found && found < file->columns)
        input_fail(&file->in, "has one number, but the rows above have 'lo hi'");
    if (!file->columns)
        file->columns = found;
}

double *read_edges(const char *path, const char *unit, int *bins) {
    reader file = {input_open(path), unit, .edges = resize(NULL, TW_MAX_BINS + 1, sizeof(double))};
    file.in.longest = MOST_LINE;
    if (bytes_start_with(file.in.source, NPY_MAGIC))
        fail("%s: is .npy; give the edges as text, as np.savetxt writes them", file.in.name);
    while (input_next(&file.in))
        read_row(&file, file.in.line);
    if (file.count < 2)
        fail("%s: has %s, but a bin needs two", file.in.name, file.count ? "one edge" : "no edges");
    input_close(&file.in);
    *bins = file.count - 1;
    return file.edges;
}
