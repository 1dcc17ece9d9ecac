#include "edit/nucleotides.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/excerpt.h"

typedef struct {
    unsigned char symbol;
    char place[PATH_MAX + 100]; /* the file and the record */
} finding;

static void describe(finding *found, const records *file, int64_t record) {
    size_t length;
    const char *name = records_name(file, record, &length);
    const char *start = strndupa(name, MIN(length, 2 * sizeof(excerpt)));
    snprintf(found->place, sizeof found->place, "%s, record %" PRId64 " (%s)", file->source,
             file->first + record + 1, excerpt_of(start).text);
}

/* Looks for the first symbol that passes the test. */
static bool find(const records *batch, bool (*test)(int symbol), finding *found) {
    bool wanted[UCHAR_MAX + 1];
    for (int symbol = 0; symbol <= UCHAR_MAX; symbol++)
        wanted[symbol] = test(symbol);
    const tw_strings strings = records_strings(batch);
    const unsigned char *symbols = strings.symbols;
    for (int64_t record = 0; record < strings.count; record++) {
        for (int64_t i = strings.offsets[record]; i < strings.offsets[record + 1]; i++) {
            if (wanted[symbols[i]]) {
                found->symbol = symbols[i];
                describe(found, batch, record);
                return true;
            }
        }
    }
    return false;
}

static bool is_beyond_ascii(int symbol) {
    return !isascii(symbol);
}

static bool is_no_code(int symbol) {
    return !symbol || !strchr("ACGTURYSWKMBDHVN", toupper(symbol));
}

static bool is_uracil(int symbol) {
    return toupper(symbol) == 'U';
}

static void require_ascii(const records *batch, const char *option) {
    finding found;
    if (batch->beyond_ascii && find(batch, is_beyond_ascii, &found))
        fail("%s: has text beyond ASCII, but %s is for nucleotides", found.place, option);
}

void check_iupac(const records *batch, bool *warned) {
    require_ascii(batch, "--iupac");
    finding found;
    if (*warned || !find(batch, is_no_code, &found))
        return;
    *warned = true;
    if (isprint(found.symbol))
        warn_user("%s: '%c' is no IUPAC code, so it matches nothing", found.place, found.symbol);
    else
        warn_user("%s: byte 0x%02X is no IUPAC code, so it matches nothing", found.place,
                  found.symbol);
}

void check_strands(const records *batch, bool *warned) {
    require_ascii(batch, "--both-strands");
    finding found;
    if (*warned || !find(batch, is_uracil, &found))
        return;
    *warned = true;
    warn_user("%s: has a U, but the complement of A is T; with --iupac, U matches T", found.place);
}
