#include "formats/line_shape.h"

#include <ctype.h>
#include <string.h>

#include "failure.h"
#include "formats/decimal.h"
#include "formats/numeral.h"
#include "formats/pattern.h"

void split_line(cells *row, const char *line, char separator) {
    if (cells_split(row, line, separator) != ROW_ENDED)
        row->count = row->filled = 0;
}

bool is_value(const cells *row, int64_t place) {
    if (place >= row->count || !*row->text[place])
        return false;
    const char *cell = row->text[place];
    return parse_decimal(cell, &(double){0}) || is_missing_value(cell) || !strcmp(cell, "--") ||
           (isdigit((unsigned char)cell[strspn(cell, "+-.")]) && !matches(cell, "[a-z]{2}"));
}

bool has_value(const cells *row) {
    for (int64_t i = 0; i < row->count; i++)
        if (is_value(row, i))
            return true;
    return false;
}

char best_separator(cells *row, const char *line) {
    char best = ' ';
    int64_t best_score = INT64_MIN;
    for (const char *separator = CELL_SEPARATORS; *separator; separator++) {
        split_line(row, line, *separator);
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

void split_names(cells *names, const char *line, bool comment, char separator) {
    enum { HIDDEN = '\x1F' };
    if (comment) {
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
    split_line(names, copy, separator);
    free(copy);
    for (int64_t i = 0; i < names->count; i++)
        for (char *c = names->text[i]; (c = strchr(c, HIDDEN));)
            *c = separator;
}

bool is_prose(const cells *words) {
    static const char *const small[] = {"and", "are", "for", "from", "in", "is", "of", "the", "&"};
    for (int64_t i = 0; i < words->count; i++)
        for (size_t k = 0; k < sizeof small / sizeof *small; k++)
            if (!strcasecmp(words->text[i], small[k]))
                return true;
    return false;
}

bool is_rule(const char *line) {
    return !line[strspn(line, "-=+:" CELL_SEPARATORS)] &&
           (strstr(line, "---") || strchr(line, '='));
}
