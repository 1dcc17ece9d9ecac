#include "wtheta/tables.h"

#include "formats/output.h"
#include "formats/table.h"

typedef struct {
    const char *name;
    const int64_t *counts;
    const double *reals;
} column;

enum { MOST_COLUMNS = 12 };

/* Those of a cross-correlation come last, so that the others keep their places. */
static int list_columns(const measurement *result, column present[MOST_COLUMNS]) {
    const term *terms = result->terms;
    const bool weighted = result->weighted;
    const column all[MOST_COLUMNS] = {
        {"theta_lo", .reals = result->bins->edges},
        {"theta_hi", .reals = result->bins->edges + 1},
        {"dd", .counts = terms[DD].counts.pairs},
        {"dr", .counts = terms[DR].counts.pairs},
        {"rr", .counts = terms[RR].counts.pairs},
        {"w", .reals = result->correlation.w},
        {"dd_weighted", .reals = weighted ? terms[DD].counts.weighted : NULL},
        {"dr_weighted", .reals = weighted ? terms[DR].counts.weighted : NULL},
        {"rr_weighted", .reals = weighted ? terms[RR].counts.weighted : NULL},
        {"w_error", .reals = result->correlation.errors},
        {"rd", .counts = terms[RD].counts.pairs},
        {"rd_weighted", .reals = weighted ? terms[RD].counts.weighted : NULL}};
    int count = 0;
    for (int c = 0; c < MOST_COLUMNS; c++)
        if (all[c].counts || all[c].reals)
            present[count++] = all[c];
    return count;
}

static char separator_after(int place, int count) {
    return place + 1 < count ? '\t' : '\n';
}

void write_table(const char *path, const measurement *result) {
    column columns[MOST_COLUMNS];
    const int count = list_columns(result, columns);
    FILE *table = output_open(path);
    for (int c = 0; c < count; c++)
        fprintf(table, "%s%c", columns[c].name, separator_after(c, count));
    for (int b = 0; b < result->bins->count; b++) {
        for (int c = 0; c < count; c++) {
            if (columns[c].counts)
                table_count(table, columns[c].counts[b], separator_after(c, count));
            else
                table_real(table, columns[c].reals[b], separator_after(c, count));
        }
    }
    output_close(table, path);
}

void write_covariance(const char *path, const measurement *result) {
    const int count = result->bins->count;
    const double *cell = result->correlation.covariance;
    FILE *table = output_open(path);
    for (int row = 0; row < count; row++)
        for (int c = 0; c < count; c++)
            table_real(table, *cell++, separator_after(c, count));
    output_close(table, path);
}
