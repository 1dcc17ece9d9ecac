/* Blank lines, empty rows and comments are skipped anywhere, and lines of words above the first
 * number. Whatever else is not a number, or may be read in two ways, is refused. */
#include "formats/number_lines.h"

#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/buffer.h"
#include "formats/excerpt.h"
#include "formats/numeral.h"
#include "formats/pattern.h"

#define SEPARATORS ",;|\t"

enum { MOST_HEADINGS = 20 };

/* The first line of some kind, kept for a message. */
typedef struct {
    int64_t line; /* 0 if there is none */
    excerpt shown;
} mark;

/* The numbers so far, in one type. */
typedef struct {
    tw_type type;
    buffer values;
    mark misfit, rounded;
} column;

typedef struct {
    input *in;
    const numbers_options *options;
    /* Without a type, both are filled until a number is not an integer. */
    column integers, general;
    bool all_integers;
    int64_t count;
    int headings;
    mark heading, list;
    bool table;     /* the last heading may name several columns */
    int64_t indent; /* the empty cells before the first number */
    mark doubt;     /* the last line above the numbers, if it could as well be a bad one of them */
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
    const size_t size = facts_of(into->type)->size;
    const fit fits = store_number(buffer_reserve(&into->values, size), into->type, 0, number.value);
    into->values.size += size;
    if (fits == FIT_NONE && !into->misfit.line)
        into->misfit = mark_of(file, text);
    if (fits == FIT_ROUNDED && !into->rounded.line)
        into->rounded = mark_of(file, text);
}

/* Returns false if the text is not a number. */
static bool add_number(reader *file, const char *text) {
    numeral number;
    if (!parse_numeral(respelled(file, text), file->general.type, &number))
        return false;
    file->all_integers &= number.integer;
    if (file->all_integers)
        store(file, &file->integers, number, text);
    store(file, &file->general, number, text);
    file->count++;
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

static const char *why_not_a_number(const reader *file, const char *text) {
    if (is_missing_value(text))
        return "is a missing value; remove it, or write nan";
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
    else if (!file->count && !file->table && separator)
        add_list(file, line, separator);
    else
        refuse(file, mark_of(file, line), why_not_a_number(file, line));
}

static void report(const reader *file, const column *chosen) {
    const char *name = file->in->name;
    const char *type = facts_of(chosen->type)->name;
    if (file->doubt.line && file->count)
        refuse(file, file->doubt, why_not_a_number(file, file->doubt.shown.text));
    if (file->heading.line && !file->count)
        refuse(file, file->heading, why_not_a_number(file, file->heading.shown.text));
    if (chosen->misfit.line)
        fail("%s, line %" PRId64 ": '%s' does not fit %s%s", name, chosen->misfit.line,
             chosen->misfit.shown.text, type,
             file->all_integers ? "; see --type, or give a .npy file" : "");
    if (!file->count)
        warn_user("%s: has no numbers", name);
    if (file->heading.line)
        warn_user("%s, line %" PRId64 ": '%s' is taken as a heading", name, file->heading.line,
                  file->heading.shown.text);
    if (chosen->rounded.line)
        warn_user("%s, line %" PRId64 ": '%s' is the first integer that %s rounds", name,
                  chosen->rounded.line, chosen->rounded.shown.text, type);
}

numbers read_number_lines(input *in, const numbers_options *options) {
    reader file = {in, options, .integers = {TW_INT64},
                   .general = {options->typed ? options->type : TW_FLOAT64},
                   .all_integers = !options->typed};
    while (input_next(in))
        read_line(&file, in->line);
    const column chosen = file.all_integers ? file.integers : file.general;
    const column other = file.all_integers ? file.general : file.integers;
    report(&file, &chosen);
    free(other.values.data);
    free(file.respelled.data);
    return (numbers){in->name, chosen.type, file.count,
                     resize(chosen.values.data, chosen.values.size, 1)};
}
