/* What the names of a catalogue's columns say: which is which, and in what unit. */
#ifndef CLI_FORMATS_COLUMN_NAMES_H
#define CLI_FORMATS_COLUMN_NAMES_H

#include "formats/catalogue.h"
#include "formats/excerpt.h"

typedef enum { RA, DEC, WEIGHT, PATCH, ROLES } role;
extern const char *const role_names[ROLES];

enum { NO_COLUMN = -1 };

typedef struct {
    int64_t count;
    char **names; /* NULL if the columns have none */
} column_names;

/* The place from 0 that a request such as "3" or "col3" gives, or NO_COLUMN. */
int64_t place_of(const char *request);

/* How many of the two coordinates have a column with a usual name, or the name asked for. */
int coordinates_named(column_names columns, const catalogue_columns *wanted);

/* Finds the place from 0 of each role, or NO_COLUMN for one that is not to be read. Fails with
 * `file` and the columns that it has. */
void choose_columns(const char *file, column_names columns, const catalogue_columns *wanted,
                    int64_t places[ROLES]);

/* The unit in a name such as "ra_deg" or "RA [rad]", known or not. Empty if there is none. */
excerpt unit_in_name(const char *name);

#endif
