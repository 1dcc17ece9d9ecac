/* Symbols as text: FASTA, FASTQ, or one sequence a line. A character marks a header or a comment,
 * or separates symbols, only if the model has no use for it. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/excerpt.h"
#include "formats/sequence.h"
#include "viterbi/observations.h"

/* A line is its own name, which every one of its segments repeats. */
enum { LONGEST_NAME = 1000 };

typedef struct {
    input *in;
    const markov_model *model;
    const alphabet *symbols;
    observations *observed;
    int64_t steps, first_step; /* in the batch so far, and before this line */
    buffer composed;
} reader;

static excerpt excerpt_of_part(const char *text, size_t length) {
    return excerpt_of(strndupa(text, MIN(length, sizeof(excerpt))));
}

_Noreturn static void refuse_residue(const observations *observed, int64_t step) {
    const records *all = &observed->sequences;
    const int64_t *offsets = offsets_of(observed);
    int64_t record = 0;
    while (offsets[record + 1] <= step)
        record++;
    size_t length;
    const char *name = records_name(all, record, &length);
    const unsigned char c = (unsigned char)all->symbols.data[step];
    char symbol[16];
    snprintf(symbol, sizeof symbol, c > ' ' && c <= '~' ? "'%c'" : "byte 0x%02X", c);
    fail("%s, record %" PRId64 " (%.*s), position %" PRId64 ": %s is not a symbol of %s",
         all->source, all->first + record + 1, (int)length, name, step - offsets[record], symbol,
         observed->model->source);
}

/* Bytes are translated where they lie. */
static void translate_letters(observations *observed) {
    records *all = &observed->sequences;
    const tw_observed kind = observed->kind;
    const int32_t *table = observed->model->symbols.any_case;
    const size_t steps = all->symbols.size;
    char *letters = all->symbols.data;
    char *values = kind == TW_OBSERVED_BYTES ? letters : resize(NULL, steps, symbol_size(kind));
    for (int64_t step = 0; step < (int64_t)steps; step++) {
        const int32_t symbol = table[(unsigned char)letters[step]];
        if (symbol == UNKNOWN_SYMBOL)
            refuse_residue(observed, step);
        store_symbol(values, kind, step, symbol);
    }
    if (values != letters) {
        free(letters);
        all->symbols = (buffer){values, steps * symbol_size(kind), steps * symbol_size(kind)};
    }
}

static void read_records(observations *observed) {
    records *all = &observed->sequences;
    do
        observed->more = observed->read_record(&observed->in, all);
    while (observed->more && records_size(all) < observed->batch_size);
    translate_letters(observed);
}

static void begin_records(observations *observed) {
    const markov_model *model = observed->model;
    if (!model->symbols.indexes)
        fail("%s: has no \"symbols\", such as \"ACGT\", to match the letters of %s", model->source,
             observed->in.name);
    observed->sequences.own_symbols = model->symbols.starts;
    observed->read_record =
        line_marker(&observed->in) == '>' ? read_fasta_record : read_fastq_record;
    observed->read_batch = read_records;
}

_Noreturn static void refuse_empty_cell(const input *in, int64_t line, int64_t position) {
    fail("%s, line %" PRId64 ", position %" PRId64 ": the cell is empty; every step needs a symbol",
         in->name, line, position);
}

_Noreturn static void refuse_symbol(const reader *file, const char *text, size_t length) {
    const int64_t position = file->steps - file->first_step;
    if (!length)
        refuse_empty_cell(file->in, file->in->number, position);
    char hint[80] = "";
    if (!file->symbols->indexes)
        snprintf(hint, sizeof hint, ", which has no \"symbols\" and so takes indexes from 0 to %d",
                 file->symbols->count - 1);
    else if (!file->symbols->has_words && length > character_length(text))
        strcpy(hint,
               "; a line with spaces or other separators needs one between every two symbols");
    fail("%s, line %" PRId64 ", position %" PRId64 ": '%s' is not a symbol of %s%s%s",
         file->in->name, file->in->number, position, excerpt_of_part(text, length).text,
         file->model->source, hint, file->steps || file->observed->first_step ? "" : HEADING_HINT);
}

static void add_step(reader *file, const char *text, size_t length) {
    int32_t symbol = find_symbol(file->symbols, text, length);
    if (symbol == UNKNOWN_SYMBOL && length > 2 && *text == '"' && text[length - 1] == '"')
        symbol = find_symbol(file->symbols, text + 1, length - 2);
    if (symbol == UNKNOWN_SYMBOL)
        refuse_symbol(file, text, length);
    buffer *values = &file->observed->sequences.symbols;
    const tw_observed kind = file->observed->kind;
    store_symbol(buffer_reserve(values, symbol_size(kind)), kind, 0, symbol);
    values->size += symbol_size(kind);
    file->steps++;
}

/* Most are single bytes, which the table translates much faster than add_step would. */
static void add_characters(reader *file, const char *text, size_t length) {
    buffer *values = &file->observed->sequences.symbols;
    const tw_observed kind = file->observed->kind;
    const int32_t *table = file->symbols->exact;
    void *next = buffer_reserve(values, length * symbol_size(kind));
    int64_t count = 0;
    for (int32_t symbol; (symbol = table[(unsigned char)*text]) != UNKNOWN_SYMBOL; text++)
        store_symbol(next, kind, count++, symbol);
    values->size += (size_t)count * symbol_size(kind);
    file->steps += count;
    for (; *text; text += length)
        add_step(file, text, length = character_length(text));
}

/* Two commas or two tabs would hide a step that is missing, so only one of each is taken with the
 * spaces around it. */
static void add_words(reader *file, const char *text) {
    const char *separators = file->symbols->separators;
    if (!file->symbols->indexes && strchr(text, ',') && strchr(text, ';'))
        input_fail(file->in, "has both commas and semicolons; write indexes without decimals, and "
                             "with one separator");
    while (*text) {
        const size_t length = strcspn(text, separators);
        add_step(file, text, length);
        text += length;
        for (int marks = 0, tabs = 0; *text && strchr(separators, *text); text++)
            if (*text == '\t' ? tabs++ : *text != ' ' && marks++)
                break;
    }
}

static bool splits_into_characters(const alphabet *symbols, const char *text, size_t length) {
    if (strpbrk(text, symbols->separators) || find_symbol(symbols, text, length) != UNKNOWN_SYMBOL)
        return false;
    return !symbols->has_words ||
           (!symbols->ambiguous && find_symbol(symbols, text, character_length(text)) >= 0);
}

static void name_line(const reader *file, const char *text, size_t length) {
    char number[32];
    if (length > LONGEST_NAME) {
        length = (size_t)snprintf(number, sizeof number, "line%" PRId64, file->in->number);
        text = number;
    }
    buffer_append(&file->observed->sequences.names, text, length);
}

/* The line has more than separators. */
static void read_line(reader *file) {
    const char *separators = file->symbols->separators;
    char *text = file->in->line;
    while (is_space(*text) && strchr(separators, *text))
        text++;
    size_t length = strlen(text);
    while (strchr(separators, text[length - 1]))
        length--;
    name_line(file, text, length);
    if (!is_ascii(text, length)) {
        file->composed.size = 0;
        if (!append_composed(&file->composed, text, length))
            input_fail(file->in, "not valid UTF-8 (is it in another encoding?)");
        buffer_reserve(&file->composed, 1);
        text = file->composed.data;
        length = file->composed.size;
    }
    text[length] = '\0';
    file->first_step = file->steps;
    if (splits_into_characters(file->symbols, text, length))
        add_characters(file, text, length);
    else
        add_words(file, text);
    records_end_at(&file->observed->sequences, file->steps);
}

static bool is_marked(const reader *file, char marker) {
    return line_marker(file->in) == marker && !file->symbols->starts[(unsigned char)marker];
}

/* Among words, "#tag" is more likely a symbol that the model lacks. */
static bool is_remark(const reader *file) {
    if (!is_marked(file, '#'))
        return false;
    const char next = file->in->line[input_indent(file->in) + 1];
    return !file->symbols->has_words || !next || is_space(next);
}

void read_observed_symbols(observations *observed) {
    input *in = &observed->in;
    reader file = {in, observed->model, &observed->model->symbols, .observed = observed};
    const records *all = &observed->sequences;
    observed->kind = kind_of_symbols(observed->model);
    int64_t semicolon_line = 0; /* a comment above FASTA, but an empty cell above lines */
    while (records_size(all) < observed->batch_size && (observed->more = input_next(in))) {
        if (!in->line[strspn(in->line, file.symbols->separators)] || input_blank(in) ||
            is_remark(&file))
            continue;
        if (!records_seen(all) && (is_marked(&file, '>') || is_marked(&file, '@'))) {
            begin_records(observed);
            read_records(observed);
            return;
        }
        if (!records_seen(all) && is_marked(&file, ';'))
            semicolon_line = in->number;
        else if (semicolon_line)
            refuse_empty_cell(in, semicolon_line, 0);
        else
            read_line(&file);
    }
    if (!observed->more && records_seen(all) > 1 &&
        observed->first_step + file.steps == records_seen(all))
        warn_user("%s: each line is taken as a sequence of one step; for one sequence, put its "
                  "symbols on one line",
                  in->name);
    free(file.composed.data);
}
