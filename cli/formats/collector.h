/* What the readers of catalogues share: they hand over numbers, and here each row is converted to
 * degrees and checked. */
#ifndef CLI_FORMATS_COLLECTOR_H
#define CLI_FORMATS_COLLECTOR_H

#include "formats/buffer.h"
#include "formats/column_names.h"

#define SEXAGESIMAL_ADVICE "convert it to decimal degrees"

typedef struct {
    const char *file;     /* for messages */
    const char *row_word; /* "row" or "line" */
    const catalogue_columns *wanted;
    int64_t places[ROLES]; /* from choose_columns */
    double degrees[2];     /* in the unit of each coordinate */
    buffer values[ROLES];  /* doubles; in rows that have been ended, patches are int64 */
    int64_t count;         /* of those rows */
} collector;

static inline bool collects(const collector *points, role which) {
    return points->places[which] != NO_COLUMN;
}

/* Settles the units: the one asked for, or else those that the file states, which may be empty, or
 * else those in the names. */
void collect_units(collector *points, column_names columns, const char *ra_unit,
                   const char *dec_unit);

/* Lengthens a column, and returns where its new values go. */
static inline double *collect_values(collector *points, role which, int64_t count) {
    buffer *column = &points->values[which];
    void *room = buffer_reserve(column, (size_t)count * sizeof(double));
    column->size += (size_t)count * sizeof(double);
    return room;
}

/* Ends the oldest open row, or fails with its `number` and the cause. */
void collect_row(collector *points, int64_t number);
/* The same for the oldest `count`, in a file whose rows are numbered as they come. */
void collect_rows(collector *points, int64_t count);

#endif
