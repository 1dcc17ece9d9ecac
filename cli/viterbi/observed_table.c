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
    int64_t point_line, comma_line; /* the last with each decimal mark, or 0 */
} reader;

static bool is_empty_or_comment(const input *in) {
    const char *start = in->line + input_indent(in);
    return !start[strspn(start, CELL_SEPARATORS)] || (*start == '#' && !is_missing_value(start));
}

static bool is_heading(reader *file) {
    file->separator = best_separator(&file->row, file->in->line);
    split_line(&file->row, file->in->line, file->separator);
    if (line_marker(file->in) == '>')
        input_fail(file->in, "looks like FASTA, but %s has no emissionprob", file->model->source);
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
    const char *mark = strpbrk(cell, ".,");
    if (mark)
        *(*mark == '.' ? &file->point_line : &file->comma_line) = file->in->number;
    if (file->point_line && file->comma_line)
        input_fail(file->in, "numbers so far have both points and commas; use one decimal mark, "
                             "and no thousands separators");
}

/* In one column, 1,5 could as well be two cells. */
static void read_row(reader *file) {
    const row_meaning *meaning = &file->meaning;
    const cells *row = &file->row;
    split_line(&file->row, file->in->line, file->separator);
    if (row->filled != meaning->width || (meaning->width == 1 && strchr(row->text[0], ',')))
        input_fail(file->in, "'%s' must be one step: %d number%s, one for each %s of %s%s",
                   excerpt_of(file->in->line).text, meaning->width, meaning->width == 1 ? "" : "s",
                   meaning->column, file->model->source,
                   file->model->hmm.means ? "" : ", which has no emissionprob or means");
    for (int column = 0; column < meaning->width; column++)
        read_cell(file, column);
}

/* pandas heads unnamed columns with 0, 1, 2 and so on. */
static bool numbers_the_columns(const cells *row) {
    for (int64_t i = 0; i < row->filled; i++)
        if (strcmp(row->text[i], spell_double((double)i).text) != 0)
            return false;
    return row->filled > 1;
}

void read_observed_table(input *in, const markov_model *model, observations *observed) {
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
    if (numbered && file.point_line)
        warn_user("%s: the first row is taken as a step; remove it if it is the header of pandas",
                  in->name);
    if (!steps && in->number)
        fail("%s: has no row of numbers, and %s has no emissionprob for symbols", in->name,
             model->source);
    cells_free(&file.row);
    observed->kind = file.meaning.kind;
    number_sequences(observed, steps > 0, steps);
}
