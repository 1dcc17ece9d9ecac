/* One sequence as a text table, with a row of features or likelihoods for each step. Lines of words
 * may come above it. */
#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/decimal.h"
#include "formats/excerpt.h"
#include "formats/line_shape.h"
#include "formats/numeral.h"
#include "formats/sequence.h"
#include "viterbi/observations.h"

typedef struct {
    input *in;
    const markov_model *model;
    row_meaning meaning;
    buffer *values;
    cells row;
    char separator;
    bool points, commas; /* the decimal marks so far */
    int64_t integers;    /* how many cells were written as such */
} reader;

static bool is_empty_or_comment(const input *in) {
    const char *start = in->line + input_indent(in);
    return !start[strspn(start, CELL_SEPARATORS)] || (*start == '#' && !is_missing_value(start));
}

/* Between spaces, "state 0,state 1" would seem to end in a value. */
static bool names_the_columns(reader *file) {
    cells *row = &file->row;
    for (const char *separator = "\t;|,"; *separator; separator++) {
        split_line(row, file->in->line, *separator);
        int64_t names = 0;
        while (names < row->filled && starts_with_letter(row->text[names]) && !is_value(row, names))
            names++;
        if (names > 1 && names == row->filled)
            return true;
    }
    return false;
}

static bool is_heading(reader *file) {
    if (line_marker(file->in) == '>')
        input_fail(file->in, "looks like FASTA, but %s has no emissionprob", file->model->source);
    if (names_the_columns(file))
        return true;
    file->separator = best_separator(&file->row, file->in->line);
    split_line(&file->row, file->in->line, file->separator);
    bool worded = false;
    for (int64_t i = 0; i < file->row.count; i++)
        worded |= starts_with_letter(file->row.text[i]);
    return (worded && !has_value(&file->row)) || is_rule(file->in->line);
}

static void read_cell(reader *file, int column) {
    const char *cell = file->row.text[column];
    double number;
    const char *fault =
        parse_decimal(cell, &number) ? fault_of(file->meaning.each, number) : "it must be a number";
    if (fault)
        input_fail(file->in, "column %d is '%s': %s", column + 1, excerpt_of(cell).text, fault);
    buffer_append(file->values, &number, sizeof number);
    file->integers += !strpbrk(cell, ".,e");
    file->points |= strchr(cell, '.') != NULL;
    file->commas |= strchr(cell, ',') != NULL;
    if (file->points && file->commas)
        input_fail(file->in, "numbers so far have both points and commas; use one decimal mark, "
                             "and no thousands separators");
}

static const char *hint_for_row(const reader *file, bool comma) {
    const cells *row = &file->row;
    const bool first = !file->values->size && row->filled;
    if (first && starts_with_letter(row->text[0]))
        return HEADING_HINT;
    if (first && row->filled == file->meaning.width + 1 && file->meaning.width > 1)
        return "; leave out any index, as pandas does with index=False";
    return comma ? "; a single column takes decimal points, and no commas" : "";
}

static void read_row(reader *file) {
    const row_meaning *meaning = &file->meaning;
    const cells *row = &file->row;
    split_line(&file->row, file->in->line, file->separator);
    /* In one column, 1,5 could as well be two cells. */
    const bool comma = meaning->width == 1 && strchr(file->in->line, ',');
    if (row->filled != meaning->width || (comma && strchr(row->text[0], ',')))
        input_fail(file->in, "'%s' must be one step: %d number%s, one for each %s of %s%s%s",
                   excerpt_of(file->in->line).text, meaning->width, meaning->width == 1 ? "" : "s",
                   meaning->column, file->model->source,
                   file->model->hmm.means ? "" : ", which has no emissionprob or means",
                   hint_for_row(file, comma));
    for (int column = 0; column < meaning->width; column++)
        read_cell(file, column);
}

/* pandas heads unnamed columns with 0, 1, 2 and so on. */
static bool numbers_the_columns(const cells *row) {
    for (int64_t i = 0; i < row->filled; i++)
        if (strcmp(row->text[i], spell_double((double)i).text) != 0)
            return false;
    return true;
}

void read_observed_table(observations *observed) {
    input *in = &observed->in;
    const markov_model *model = observed->model;
    reader file = {in, model, meaning_of_rows(model), .values = &observed->sequences.symbols};
    cells_create(&file.row);
    int64_t steps = 0;
    bool numbered = false;
    while (input_next(in)) {
        if (is_empty_or_comment(in) || (!steps && is_heading(&file)))
            continue;
        read_row(&file);
        if (!steps++)
            numbered = numbers_the_columns(&file.row);
    }
    /* A lone 0 stands out only above floats. */
    if (numbered && steps > 1 && (file.meaning.width > 1 || file.integers == 1))
        warn_user("%s: the first row is taken as a step; remove it if it is the header that pandas "
                  "writes for unnamed columns",
                  in->name);
    if (!steps && in->number)
        fail("%s: has no row of numbers, and %s has no emissionprob for symbols", in->name,
             model->source);
    cells_free(&file.row);
    observed->kind = file.meaning.kind;
    number_sequences(observed, steps > 0, steps);
}
