#include "formats/table.h"

#include <math.h>

#include "formats/digits.h"
#include "formats/numeral.h"

void table_text(FILE *table, const char *text, size_t length, char separator) {
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        int escape = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\\' ? '\\' : 0;
        if (escape)
            putc_unlocked('\\', table);
        putc_unlocked(escape ? escape : c, table);
    }
    putc_unlocked(separator, table);
}

void table_name(FILE *table, const records *all, int64_t index, char separator) {
    size_t length;
    const char *name = records_name(all, index, &length);
    table_text(table, name, length, separator);
}

void table_cigar(FILE *table, const tw_strings *cigars, int64_t index, char separator) {
    const int64_t start = cigars->offsets[index];
    const size_t length = (size_t)(cigars->offsets[index + 1] - start);
    if (length)
        table_text(table, (const char *)cigars->symbols + start, length, separator);
    else
        table_text(table, "*", 1, separator);
}

/* printf would take many times as long as computing the counts. */
void table_count(FILE *table, int64_t count, char separator) {
    if (count < 0) {
        table_text(table, "NA", 2, separator);
        return;
    }
    char digits[DIGITS_ROOM];
    const char *end = write_signed(digits, count);
    for (const char *digit = digits; digit < end; digit++)
        putc_unlocked(*digit, table);
    putc_unlocked(separator, table);
}

void table_real(FILE *table, double value, char separator) {
    fprintf(table, "%s%c", isnan(value) ? "NA" : spell_double(value).text, separator);
}
