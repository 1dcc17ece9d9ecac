#include "formats/table.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "failure.h"

void table_check(const char *path) {
    if (!path || access(path, W_OK) == 0)
        return;
    if (errno != ENOENT || access(dirname(strdupa(path)), W_OK) != 0)
        fail("%s: cannot write: %s", path, strerror(errno));
}

FILE *table_open(const char *path) {
    FILE *table = path ? fopen(path, "w") : stdout;
    if (!table)
        fail("%s: cannot write: %s", path, strerror(errno));
    return table;
}

void table_close(FILE *table, const char *path) {
    if (ferror(table) | (path ? fclose(table) : fflush(table)))
        fail("%s: cannot write: %s", path ? path : "standard output", strerror(errno));
}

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
