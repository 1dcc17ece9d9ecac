/* Stands in for catalogue_fits.c in a build without cfitsio. */
#include "failure.h"
#include "formats/catalogue.h"
#include "formats/catalogue_formats.h"

const bool reads_fits = false;

void read_fits_catalogue(input *in, collector *points) {
    (void)points;
    fail("%s: is FITS, but this build was made without cfitsio; give the catalogue as text or .npy",
         in->name);
}
