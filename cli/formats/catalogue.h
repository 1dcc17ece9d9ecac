/* A catalogue of points on the sky: a FITS table, a text table or .npy. */
#ifndef CLI_FORMATS_CATALOGUE_H
#define CLI_FORMATS_CATALOGUE_H

#include <stdbool.h>
#include <stdint.h>

/* A column is given by its name, in any case, or by its place from 1, as "3" or "col3". */
typedef struct {
    const char *ra, *dec;          /* NULL finds a usual name, or without names the first two */
    const char *weights, *patches; /* NULL reads none */
    const char *unit;              /* of ra and dec; NULL follows the file, or takes degrees */
    bool weights_optional;         /* whether the file may lack that column */
} catalogue_columns;

typedef struct {
    const char *name; /* for messages */
    int64_t count;
    double *ra, *dec; /* in degrees, and on the sky */
    double *weights;  /* NULL if none were read */
    int64_t *patches; /* whole numbers, as the file has them; NULL if none were read */
} catalogue;

/* Fails with the file, the row and the cause. */
catalogue read_catalogue(const char *path, const catalogue_columns *columns);
void free_catalogue(catalogue *points);

/* False in a build without cfitsio. */
extern const bool reads_fits;

/* The degrees in a unit of angle such as "deg", "Radians" or "arcsec", or 0 if it is none. */
double degrees_per_unit(const char *unit);

#endif
