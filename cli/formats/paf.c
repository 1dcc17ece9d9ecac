#include "formats/paf.h"

#include <inttypes.h>

#include "failure.h"
#include "formats/decimal.h"
#include "formats/table.h"

enum { NO_MAPPING_QUALITY = 255 };

void paf_check_names(const records *all) {
    for (int64_t i = 0; i < all->count; i++) {
        size_t length;
        records_name(all, i, &length);
        if (!length)
            fail("%s, record %" PRId64 ": has no name, which PAF needs", all->source,
                 all->first + i + 1);
    }
}

static int64_t count_matches(const tw_strings *cigars, int64_t index) {
    const char *text = cigars->symbols;
    int64_t matches = 0;
    for (int64_t i = cigars->offsets[index], run = 0; i < cigars->offsets[index + 1]; i++) {
        if (text[i] == '=')
            matches += run;
        run = is_digit(text[i]) ? 10 * run + (text[i] - '0') : 0;
    }
    return matches;
}

void paf_write(FILE *file, const records *queries, int64_t query, const records *targets,
               const tw_hits *hits, int64_t index) {
    /* All of a query is aligned, so its range is the same on either strand. */
    const int64_t query_length = records_length(queries, query);
    table_name(file, queries, query, '\t');
    table_count(file, query_length, '\t');
    table_count(file, 0, '\t');
    table_count(file, query_length, '\t');
    table_text(file, hits->reversed[index] ? "-" : "+", 1, '\t');

    table_name(file, targets, hits->targets[index], '\t');
    table_count(file, records_length(targets, hits->targets[index]), '\t');
    table_count(file, hits->starts[index], '\t');
    table_count(file, hits->ends[index], '\t');

    /* A column of the alignment is a match or an edit. */
    const int64_t matches = count_matches(&hits->cigars, index);
    table_count(file, matches, '\t');
    table_count(file, matches + hits->distances[index], '\t');
    table_count(file, NO_MAPPING_QUALITY, '\t');
    fputs_unlocked("NM:i:", file);
    table_count(file, hits->distances[index], '\t');
    fputs_unlocked("cg:Z:", file);
    table_cigar(file, &hits->cigars, index, '\n');
}
