/* The first table of a FITS file. cfitsio is never given the user's name for the file, in which it
 * would find URLs, filters and commands. */
#include <fitsio.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/catalogue.h"
#include "formats/catalogue_formats.h"
#include "formats/pattern.h"
#include "truewarp.h"

const bool reads_fits = true;

enum { MOST_COLUMNS = 999 }; /* by the standard */

typedef struct {
    const char *name;
    fitsfile *fits;
    int status;
    int type; /* of the current header */
    int64_t size;
    void *memory; /* all of a file that cannot be read in place */
    size_t memory_size;
} fits_file;

static void check(const fits_file *file) {
    if (!file->status)
        return;
    if (file->status == END_OF_FILE || file->status == READ_ERROR)
        fail("%s: the FITS file is truncated, or cannot be read to its end", file->name);
    char cause[FLEN_STATUS];
    char detail[FLEN_ERRMSG];
    fits_get_errstatus(file->status, cause);
    fits_read_errmsg(detail);
    fail("%s: the FITS file is truncated or damaged: %s%s%s", file->name, cause,
         *detail ? ": " : "", excerpt_of(detail).text);
}

static void open_file(fits_file *file, byte_source *source) {
    file->size = bytes_size_in_place(source);
    if (file->size >= 0) {
        char *path = realpath(file->name, NULL);
        fits_open_diskfile(&file->fits, path ? path : "", READONLY, &file->status);
        free(path);
    } else {
        enum { BLOCK = 1 << 20 };
        buffer all = {0};
        for (size_t got = 1; got; all.size += got)
            got = bytes_fill(source, buffer_reserve(&all, BLOCK), BLOCK);
        file->memory = all.data;
        file->memory_size = all.size;
        file->size = (int64_t)all.size;
        fits_open_memfile(&file->fits, "", READONLY, &file->memory, &file->memory_size, 0, NULL,
                          &file->status);
    }
    check(file);
}

/* Leaves `value` empty if the header lacks the keyword. */
static void read_keyword(fits_file *file, const char *keyword, char value[FLEN_VALUE]) {
    *value = '\0';
    if (fits_read_key_str(file->fits, keyword, value, NULL, &file->status) == KEY_NO_EXIST ||
        file->status == VALUE_UNDEFINED)
        file->status = 0;
    check(file);
    const size_t indent = strspn(value, " ");
    memmove(value, value + indent, strlen(value + indent) + 1);
}

static void read_column_keyword(fits_file *file, const char *root, int64_t place,
                                char value[FLEN_VALUE]) {
    char keyword[FLEN_KEYWORD];
    fits_make_keyn(root, (int)place + 1, keyword, &file->status);
    read_keyword(file, keyword, value);
}

/* Finds where the data of the current header start and end. */
static void check_extent(fits_file *file, LONGLONG *start, LONGLONG *end) {
    fits_get_hduaddrll(file->fits, NULL, start, end, &file->status);
    check(file);
    if (*end > file->size || *end < *start)
        fail("%s: is truncated: a header claims more than the %" PRId64 " bytes that it holds",
             file->name, file->size);
}

/* On reaching a table, cfitsio allocates for all the columns that its eighth card claims, and for a
 * number that it never read if one of the cards before is faulty. `start` and `end` are those of
 * the data before the table. */
static void check_next_sizes(fits_file *file, LONGLONG start, LONGLONG end) {
    enum { CARD = 80, FIRST_SIZE = 3, CARDS = 8 };
    char cards[CARDS][CARD + 1] = {""};
    for (int i = 0; i < CARDS && file->size - end >= CARDS * CARD; i++)
        fits_read_ext(file->fits, end - start + i * CARD, CARD, cards[i], &file->status);
    if (matches(cards[CARDS - 1], "TFIELDS[ =]+\\+?0*[1-9][0-9]{3}"))
        fail("%s: is damaged: TFIELDS claims more than the %d columns that FITS allows", file->name,
             MOST_COLUMNS);
    for (int i = FIRST_SIZE; i < CARDS && matches(cards[0], "^[^/]*TABLE"); i++)
        if (!matches(cards[i], "^[a-z12 ]{8}= *\\+?0*[0-9]{1,18} *(/|$)"))
            fail("%s: the FITS file is truncated or damaged: '%s' is no size of a table",
                 file->name, excerpt_of(cards[i]).text);
}

/* Returns its rows. */
static int64_t find_table(fits_file *file) {
    LONGLONG start = 0;
    LONGLONG end = 0;
    check_extent(file, &start, &end);
    for (bool found = false; !found;) {
        if (end == file->size)
            fail("%s: the FITS file has no table (is it an image, or truncated?)", file->name);
        char name[FLEN_VALUE];
        check_next_sizes(file, start, end);
        fits_movrel_hdu(file->fits, 1, &file->type, &file->status);
        check_extent(file, &start, &end);
        read_keyword(file, "EXTNAME", name);
        found =
            file->type != IMAGE_HDU && strcmp(name, "LDAC_IMHEAD") != 0; /* SExtractor's preamble */
    }
    LONGLONG width = 0;
    LONGLONG rows = 0;
    fits_read_key_lnglng(file->fits, "NAXIS1", &width, NULL, &file->status);
    fits_get_num_rowsll(file->fits, &rows, &file->status);
    check(file);
    if (rows > (end - start) / MAX(width, 1)) /* their product may have wrapped */
        fail("%s: is truncated: its header claims %lld rows", file->name, rows);
    if (rows > TW_MAX_POINTS)
        fail("%s: has more than the limit of %d points", file->name, TW_MAX_POINTS);
    return rows;
}

static void check_type(fits_file *file, role which, int64_t place, const char *name) {
    int type = 0;
    LONGLONG repeat = 0;
    fits_get_coltypell(file->fits, (int)place + 1, &type, &repeat, &(LONGLONG){0}, &file->status);
    check(file);
    const char *fault = NULL;
    if (type == TSTRING)
        fault = which > DEC ? "text" : "text (if it is sexagesimal, " SEXAGESIMAL_ADVICE ")";
    else if (type < 0 || repeat != 1)
        fault = "an array in each row";
    else if (type == TLOGICAL || type == TBIT)
        fault = "logical values";
    else if (type == TCOMPLEX || type == TDBLCOMPLEX)
        fault = "complex numbers";
    if (fault)
        fail("%s: the %s must be one number a row, but column '%s' holds %s", file->name,
             role_names[which], excerpt_of(name).text, fault);
}

static void read_columns(fits_file *file, collector *points) {
    int count = 0;
    fits_get_num_cols(file->fits, &count, &file->status);
    check(file);
    count = MIN(count, MOST_COLUMNS);
    char text[MOST_COLUMNS][FLEN_VALUE];
    char *names[MOST_COLUMNS];
    column_names columns = {count, NULL};
    for (int i = 0; i < count; i++) {
        read_column_keyword(file, "TTYPE", i, names[i] = text[i]);
        if (*names[i])
            columns.names = names;
    }
    choose_columns(file->name, columns, points->wanted, points->places);
    char units[ROLES][FLEN_VALUE];
    for (role which = RA; which < ROLES; which++) {
        if (!collects(points, which))
            continue;
        check_type(file, which, points->places[which], text[points->places[which]]);
        read_column_keyword(file, "TUNIT", points->places[which], units[which]);
    }
    collect_units(points, columns, units[RA], units[DEC]);
}

static bool is_blank(fits_file *file, int column, int64_t row) {
    long start = 0;
    long width = 0;
    char text[FLEN_VALUE] = "";
    fits_get_acolparms(file->fits, column, NULL, &start, NULL, NULL, NULL, NULL, NULL, NULL,
                       &file->status);
    fits_get_coltype(file->fits, column, &(int){0}, &(long){0}, &width, &file->status);
    if (width >= (long)sizeof text)
        return false;
    fits_read_tblbytes(file->fits, row, start, width, (unsigned char *)text, &file->status);
    return !text[strspn(text, " ")];
}

/* A null becomes NaN. So does a blank field of an ASCII table, which cfitsio reads as 0. */
static void read_block(fits_file *file, int column, int64_t first, int64_t count, double *values) {
    fits_read_col_dbl(file->fits, column, first, 1, count, NAN, values, &(int){0}, &file->status);
    check(file);
    for (int64_t i = 0; i < count && file->type == ASCII_TBL; i++)
        if (values[i] == 0 && is_blank(file, column, first + i))
            values[i] = NAN;
    check(file);
}

/* In blocks that fit cfitsio's buffers, so that the file is read once for all columns. */
static void read_rows(fits_file *file, collector *points, int64_t rows) {
    long block = 0;
    fits_get_rowsize(file->fits, &block, &file->status);
    check(file);
    while (points->count < rows) {
        const int64_t count = MIN(MAX(block, 1), rows - points->count);
        for (role which = RA; which < ROLES; which++)
            if (collects(points, which))
                read_block(file, (int)points->places[which] + 1, points->count + 1, count,
                           collect_values(points, which, count));
        collect_rows(points, count);
    }
}

void read_fits_catalogue(input *in, collector *points) {
    fits_file file = {.name = in->name};
    open_file(&file, in->source);
    const int64_t rows = find_table(&file);
    read_columns(&file, points);
    read_rows(&file, points, rows);
    fits_close_file(file.fits, &file.status);
    free(file.memory);
}
