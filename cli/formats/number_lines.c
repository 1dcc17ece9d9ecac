/* Blank lines, empty rows and comments are skipped anywhere, and lines of words above the first
 * number. Whatever else is not a number, or may be read in two ways, is refused. */
#include "formats/number_lines.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/excerpt.h"
#include "formats/numeral.h"
#include "formats/pattern.h"
#include "formats/plain_number.h"
#include "formats/spool.h"

#define SEPARATORS ",;|\t"

enum { MOST_HEADINGS = 20 };

/* The first line of some kind, kept for a message. */
typedef struct {
    int64_t line; /* 0 if there is none */
    excerpt shown;
} mark;

/* The numbers that have not been taken yet, in one type. */
typedef struct {
    tw_type type;
    spool values;
    mark misfit, rounded;
} column;

typedef struct number_lines {
    input *in;
    const numbers_options *options;
    /* Without a type, numbers wait as float64 until it is known whether all are integers. The first
     * `exact` of them lose nothing by that, and only those after are also kept as int64. */
    column general, integers;
    int64_t exact;
    bool all_integers, ended;
    int64_t count, taken;
    int headings;
    mark heading, list;
    bool table;     /* the last heading may name several columns */
    int64_t indent; /* the empty cells before the first number */
    mark doubt;     /* the last line above the numbers, if it could as well be a bad one of them */
    bool lone_zero; /* the first line is 0, and no other number is written as an integer */
    buffer respelled;
} reader;

static mark mark_of(const reader *file, const char *text) {
    return (mark){file->in->number, excerpt_of(text)};
}

_Noreturn static void refuse(const reader *file, mark at, const char *cause) {
    fail("%s, line %" PRId64 ": '%s' %s", file->in->name, at.line, at.shown.text, cause);
}

/* Takes off spaces, quotes and the empty cells that spreadsheets add. A comma in front stays, as it
 * may be a decimal one. */
static char *trimmed(char *text) {
    for (char *space = text; (space = strstr(space, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    size_t length = strlen(text);
    while (length && strchr(SEPARATORS " \"", text[length - 1]))
        length--;
    text[length] = '\0';
    return text + strspn(text, ";|\t \"");
}

/* As strtod reads it. Under --decimal-comma a point becomes a comma, and so is refused. */
static const char *respelled(reader *file, const char *text) {
    char *const start = buffer_reserve(&file->respelled, strlen(text) + 1);
    char *to = start;
    for (; *text; text++) {
        if (*text == *TYPESET_MINUS && !strncmp(text, TYPESET_MINUS, strlen(TYPESET_MINUS))) {
            *to++ = '-';
            text += strlen(TYPESET_MINUS) - 1;
        } else if (file->options->decimal_comma && (*text == ',' || *text == '.')) {
            *to++ = *text == ',' ? '.' : ',';
        } else {
            *to++ = *text;
        }
    }
    *to = '\0';
    return start;
}

static void store(const reader *file, column *into, numeral number, const char *text) {
    tw_value value;
    const fit fits = store_number(&value, into->type, 0, number.value);
    if (into == &file->general || file->general.rounded.line)
        spool_add(&into->values, &value, facts_of(into->type)->size);
    if (fits == FIT_NONE && !into->misfit.line)
        into->misfit = mark_of(file, text);
    if (fits == FIT_ROUNDED && !into->rounded.line)
        into->rounded = mark_of(file, text);
}

static void note_form(reader *file, bool integer) {
    file->all_integers &= integer;
    file->lone_zero &= !integer || !file->count;
}

/* After an integer that float64 rounds, as a timestamp in nanoseconds is. */
static bool add_wide_integer(reader *file, const char *text) {
    tw_value value;
    if (parse_plain_number(text, TW_INT64, false, &value) == NOT_PLAIN)
        return false;
    const double rounded = copysign((double)value.int64, *text == '-' ? -1 : 1);
    spool_add(&file->integers.values, &value, sizeof value);
    spool_add(&file->general.values, &rounded, sizeof rounded);
    file->count++;
    return true;
}

/* The same as add_number, for what needs no respelling and deserves no message. */
static bool add_plain_number(reader *file, const char *text) {
    if (file->all_integers && file->general.rounded.line)
        return add_wide_integer(file, text);
    const tw_type type = file->general.type;
    tw_value value;
    const plain_form form = parse_plain_number(text, type, file->options->decimal_comma, &value);
    if (form == NOT_PLAIN)
        return false;
    if (type == TW_INT64 || type == TW_UINT64 || type == TW_FLOAT64)
        spool_add(&file->general.values, &value, sizeof(uint64_t));
    else
        spool_add(&file->general.values, &value, sizeof(uint32_t));
    note_form(file, form == PLAIN_INTEGER);
    file->exact = ++file->count;
    return true;
}

/* Returns false if the text is not a number. */
static bool add_number(reader *file, const char *text) {
    if (add_plain_number(file, text))
        return true;
    numeral number;
    if (!parse_numeral(respelled(file, text), file->general.type, &number))
        return false;
    note_form(file, number.integer);
    store(file, &file->general, number, text);
    if (file->all_integers)
        store(file, &file->integers, number, text);
    file->count++;
    file->exact += !file->general.rounded.line;
    return true;
}

/* It starts with a letter, but not with a number that is a word. */
static bool is_heading(const char *text) {
    return starts_with_letter(text) && !is_missing_value(text) &&
           !matches(text, "^(nan|inf|infinity|true|false)[ " SEPARATORS "]");
}

static bool has_decimal_comma(const char *text) {
    return matches(text, "^[-+]?[0-9]*,[0-9]+(e[-+]?[0-9]+)?$");
}

#define GROUP_MARK "([,.'_]| +|\u202F|\u2019)"

/* In a whole number, or given away by a leading zero in a list such as "7,25,000,3". */
static bool has_thousands_separators(const char *text) {
    return matches(text, "^[-+]?[1-9][0-9]{0,2}(" GROUP_MARK "[0-9]{2,3})*" GROUP_MARK
                         "[0-9]{3}([.,][0-9]*)?$") ||
           (strstr(text, ",0") && matches(text, "(^|[^0-9.])[1-9][0-9]{0,2},0[0-9]{2}(,|$)"));
}

static bool heads_an_index(const char *text) {
    return *text == ',' && (!strcmp(text, ",0") || is_heading(text + 1));
}

static const char *why_not_a_number(const reader *file, const char *text) {
    if (is_missing_value(text))
        return "is a missing value; remove it, or write nan";
    if (heads_an_index(text))
        return "seems to head an index and a column; give one column, as pandas does with "
               "index=False";
    if (has_decimal_comma(text) && !file->options->decimal_comma)
        return "is ambiguous; for a decimal comma pass --decimal-comma, and otherwise give one "
               "number a line, without thousands separators";
    if (has_thousands_separators(text))
        return "seems to have thousands separators; give one number a line, without them";
    if (file->options->decimal_comma && strchr(text, '.'))
        return "has a point, but --decimal-comma was given";
    if (strpbrk(text, SEPARATORS " "))
        return "has several columns or words; give one number a line, and start a title with #";
    return "is not a number";
}

/* What splits the line into a list, or 0 if it may as well be one number. */
static char list_separator(const reader *file, const char *line) {
    for (const char *separator = "\t;|"; *separator; separator++)
        if (strchr(line, *separator))
            return *separator;
    const bool commas_in_numbers = /* as in "1,000, 2,000" */
        file->options->decimal_comma || (strstr(line, ", ") && matches(line, "[0-9],[0-9]"));
    if (commas_in_numbers || !strchr(line, ','))
        return strchr(line, ' ') ? ' ' : 0;
    return has_decimal_comma(line) || has_thousands_separators(line) ? 0 : ',';
}

static void add_list(reader *file, char *line, char separator) {
    file->list = mark_of(file, line);
    for (char *cell; (cell = strsep(&line, (char[]){separator, '\0'}));) {
        cell = trimmed(cell);
        if ((*cell || separator != ' ') && !add_number(file, cell))
            refuse(file, mark_of(file, cell), why_not_a_number(file, cell));
    }
}

static void add_heading(reader *file, const char *line) {
    if (!file->headings++)
        file->heading = mark_of(file, line);
    file->table = strpbrk(line, SEPARATORS " ") != NULL;
    const char *last_word = line + strlen(line);
    while (last_word > line && !strchr(SEPARATORS " ", last_word[-1]))
        last_word--;
    const bool doubtful = !*line || parse_numeral(last_word, TW_FLOAT64, &(numeral){0});
    file->doubt = doubtful ? mark_of(file, line) : (mark){0};
}

/* Numbers that stand in different columns of a table are not one array. */
static void check_column(reader *file, const char *row, const char *number) {
    int64_t indent = 0;
    for (; row < number; row++)
        indent += strchr(SEPARATORS, *row) != NULL;
    if (file->count > 1 && indent != file->indent)
        refuse(file, mark_of(file, number),
               "is not in the column of the numbers above it; give one column");
    file->indent = indent;
}

static void read_line(reader *file, char *row) {
    if (file->in->number == 1)
        file->lone_zero = !strcmp(row, "0") || !strcmp(row, "\"0\"");
    if (!file->list.line && !file->indent && add_plain_number(file, row))
        return;
    const bool quoted_gap = !strcmp(row, "\"\""); /* how CSV tells a gap from an empty row */
    char *line = trimmed(row);
    if (*line ? *line == '#' && !is_missing_value(line) : !quoted_gap)
        return;
    if (file->list.line)
        refuse(file, file->list, why_not_a_number(file, file->list.shown.text));
    if (add_number(file, line)) {
        check_column(file, row, line);
        return;
    }
    const char separator = list_separator(file, line);
    if (!file->count && file->headings < MOST_HEADINGS && (quoted_gap || is_heading(line)))
        add_heading(file, line);
    else if (!file->count && !file->table && separator && !heads_an_index(line))
        add_list(file, line, separator);
    else
        refuse(file, mark_of(file, line), why_not_a_number(file, line));
}

static const column *chosen_column(const reader *file) {
    return file->all_integers ? &file->integers : &file->general;
}

static void check_so_far(const reader *file) {
    const column *chosen = chosen_column(file);
    if (file->doubt.line && file->count)
        refuse(file, file->doubt, why_not_a_number(file, file->doubt.shown.text));
    if (file->heading.line && !file->count)
        refuse(file, file->heading, why_not_a_number(file, file->heading.shown.text));
    if (chosen->misfit.line)
        fail("%s, line %" PRId64 ": '%s' does not fit %s%s", file->in->name, chosen->misfit.line,
             chosen->misfit.shown.text, facts_of(chosen->type)->name,
             file->all_integers ? "; see --type, or give a .npy file" : "");
}

static void give_warnings(const reader *file) {
    const column *chosen = chosen_column(file);
    const char *name = file->in->name;
    if (!file->count)
        warn_user("%s: has no numbers", name);
    if (file->heading.line)
        warn_user("%s, line %" PRId64 ": '%s' is taken as a heading", name, file->heading.line,
                  file->heading.shown.text);
    if (file->lone_zero && file->count > 2)
        warn_user("%s, line 1: '0' is taken as a number; remove it if it is the header that pandas "
                  "writes for an unnamed column",
                  name);
    if (chosen->rounded.line)
        warn_user("%s, line %" PRId64 ": '%s' is the first integer that %s rounds", name,
                  chosen->rounded.line, chosen->rounded.shown.text, facts_of(chosen->type)->name);
}

/* Reads until `wanted` numbers wait, and no later line can change their type or show that a list
 * was the first row of a table. */
static void read_ahead(reader *file, int64_t wanted) {
    if (file->ended)
        return;
    while (!file->ended &&
           (file->count - file->taken < wanted || file->all_integers || file->list.line))
        if (input_next(file->in))
            read_line(file, file->in->line);
        else
            file->ended = true;
    check_so_far(file);
    if (file->ended)
        give_warnings(file);
}

number_lines *number_lines_open(input *in, const numbers_options *options) {
    reader *file = resize(NULL, 1, sizeof *file);
    const spool empty = {.in_memory = options->whole};
    *file = (reader){in, options,
                     .general = {options->typed ? options->type : TW_FLOAT64, .values = empty},
                     .integers = {TW_INT64, .values = empty}, .all_integers = !options->typed};
    read_ahead(file, options->whole ? INT64_MAX : PART_LENGTH);
    return file;
}

tw_type number_lines_type(const number_lines *file) {
    return chosen_column(file)->type;
}

int64_t number_lines_total(const number_lines *file) {
    return file->ended ? file->count : -1;
}

static void take_integers(reader *file, tw_value *values, int64_t count) {
    const int64_t exact = MAX(0, MIN(count, file->exact - file->taken));
    spool_take(&file->general.values, values, (size_t)exact * sizeof *values);
    for (int64_t i = 0; i < exact; i++)
        values[i].int64 = (int64_t)values[i].float64;
    spool_take(&file->integers.values, values + exact, (size_t)(count - exact) * sizeof *values);
}

static void free_columns(reader *file) {
    spool_free(&file->general.values);
    spool_free(&file->integers.values);
}

int64_t number_lines_read(number_lines *file, void *values, int64_t most) {
    read_ahead(file, most);
    const int64_t count = MIN(most, file->count - file->taken);
    if (file->all_integers)
        take_integers(file, values, count);
    else
        spool_take(&file->general.values, values,
                   (size_t)count * facts_of(file->general.type)->size);
    file->taken += count;
    if (file->taken == number_lines_total(file))
        free_columns(file);
    return count;
}

void number_lines_close(number_lines *file) {
    free_columns(file);
    free(file->respelled.data);
    free(file);
}
