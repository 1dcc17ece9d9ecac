/* The readers of catalogues. Each takes all of an input that nothing has been read from. */
#ifndef CLI_FORMATS_CATALOGUE_FORMATS_H
#define CLI_FORMATS_CATALOGUE_FORMATS_H

#include "formats/collector.h"
#include "formats/input.h"

#define FITS_MAGIC "SIMPLE  "

void read_fits_catalogue(input *in, collector *points);
void read_npy_catalogue(input *in, collector *points);
void read_text_catalogue(input *in, collector *points);

#endif
