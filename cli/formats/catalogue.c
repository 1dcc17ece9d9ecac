#include "formats/catalogue.h"

#include "failure.h"
#include "formats/catalogue_formats.h"
#include "formats/npy.h"
#include "formats/pattern.h"

static void refuse_other_formats(const input *in) {
    static const struct {
        const char *magic, *name;
    } others[] = {
        {"PK\3\4", "a zip archive, such as .npz or .xlsx"},
        {"\x89HDF", "HDF5"},
        {"PAR1\x15", "Parquet"},
        {"<?xml", "XML, such as a VOTable"},
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (bytes_start_with(in->source, others[i].magic))
            fail("%s: is %s; give the catalogue as FITS, text or .npy", in->name, others[i].name);
    if (matches(in->name, "\\.(npy|fits?)(\\.gz)?$"))
        fail("%s: does not start as a file of that format does; it is truncated, or misnamed",
             in->name);
}

static void *take_column(const collector *points, role which) {
    if (!collects(points, which))
        return NULL;
    return resize(points->values[which].data, (size_t)points->count, sizeof(double));
}

catalogue read_catalogue(const char *path, const catalogue_columns *columns) {
    input in = input_open(path);
    collector points = {.file = in.name, .row_word = "row", .wanted = columns};
    if (bytes_start_with(in.source, FITS_MAGIC)) {
        read_fits_catalogue(&in, &points);
    } else if (bytes_start_with(in.source, NPY_MAGIC)) {
        read_npy_catalogue(&in, &points);
    } else {
        refuse_other_formats(&in);
        points.row_word = "line";
        read_text_catalogue(&in, &points);
    }
    input_close(&in);
    if (!points.count)
        fail("%s: the catalogue is empty: it has no rows of numbers", points.file);
    return (catalogue){.name = points.file,
                       .count = points.count,
                       .ra = take_column(&points, RA),
                       .dec = take_column(&points, DEC),
                       .weights = take_column(&points, WEIGHT),
                       .patches = take_column(&points, PATCH)};
}

void free_catalogue(catalogue *points) {
    free(points->ra);
    free(points->dec);
    free(points->weights);
    free(points->patches);
    *points = (catalogue){0};
}
