#include "formats/table.h"

#include <inttypes.h>
#include <math.h>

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

void table_count(FILE *table, int64_t count, char separator) {
    if (count < 0)
        fprintf(table, "NA%c", separator);
    else
        fprintf(table, "%" PRId64 "%c", count, separator);
}

void table_real(FILE *table, double value, char separator) {
    fprintf(table, "%s%c", isnan(value) ? "NA" : spell_double(value).text, separator);
}
