/* A .npy array with a row for each point, or with named fields. It is read in blocks, so memory
 * follows the columns kept and what the file holds, whatever its header claims. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/catalogue_formats.h"
#include "formats/npy_header.h"
#include "formats/pattern.h"
#include "truewarp.h"

enum { MOST_ROW_BYTES = 1 << 24, BLOCK = 1 << 18 };

typedef struct {
    npy_type type; /* of kind 0 if it is not one number, or not to be read */
    size_t offset;
} field;

/* Before any row is read, as far as the size of the file tells. */
static void check_claim(const input *in, const npy_header *header, int64_t rows, double row_size) {
    if (rows > TW_MAX_POINTS || row_size > MOST_ROW_BYTES)
        fail("%s: the .npy header claims more than the limit of %d points, or of %d bytes in each",
             in->name, TW_MAX_POINTS, MOST_ROW_BYTES);
    const int64_t size = bytes_size_in_place(in->source);
    if (size >= 0)
        npy_expect_bytes(in->name, rows * (int64_t)row_size, size - header->size);
}

static void read_field(npy_type type, const char *items, size_t stride, int64_t count,
                       double *values) {
    const bool as_it_is = type.kind == 'f' && type.size == sizeof *values && !type.big_endian;
    for (int64_t i = 0; i < count; i++, items += stride)
        if (as_it_is)
            memcpy(&values[i], items, sizeof *values);
        else
            values[i] = (double)npy_number(type, items);
}

/* Reads `rows` records of `size` bytes, and collects a field of each for the roles that have one.
 */
static void read_records(input *in, collector *points, int64_t rows, size_t size,
                         const field fields[ROLES]) {
    const int64_t most = (int64_t)(BLOCK / MAX(size, 1)) + 1;
    char *block = resize(NULL, (size_t)most, MAX(size, 1));
    for (int64_t done = 0; done < rows; done += most) {
        const int64_t count = MIN(most, rows - done);
        if (bytes_fill(in->source, block, (size_t)count * size) < (size_t)count * size)
            fail("%s: is truncated: it holds fewer than the %" PRId64
                 " rows that its header claims",
                 in->name, rows);
        for (role which = RA; which < ROLES; which++)
            if (fields[which].type.kind)
                read_field(fields[which].type, block + fields[which].offset, size, count,
                           collect_values(points, which, count));
    }
    free(block);
}

/* Returns the rows. An array such as np.array([ra, dec]) has a row for each role instead. */
static int64_t read_matrix(input *in, collector *points, const npy_header *header) {
    const npy_type type = npy_plain_type(header, in->name);
    if (header->axes != 2)
        fail("%s: a catalogue has two axes, or named fields, but this array has %d; see "
             "np.column_stack",
             in->name, header->axes);
    const bool transposed = header->shape[1] > MAX(header->shape[0], ROLES);
    const int64_t rows = header->shape[transposed];
    const column_names columns = {header->shape[!transposed], NULL};
    if (!rows || !columns.count)
        return 0;
    if (transposed && columns.count > ROLES)
        fail("%s: its shape (%" PRId64 ", %" PRId64 ") has more columns than rows; save it with a "
             "row for each point, or with named fields",
             in->name, columns.count, rows);
    choose_columns(in->name, columns, points->wanted, points->places);
    collect_units(points, columns, "", "");
    check_claim(in, header, rows, (double)columns.count * (double)type.size);
    const int64_t together = header->fortran_order == transposed ? columns.count : 1;
    for (int64_t first = 0; first < columns.count; first += together) {
        field fields[ROLES] = {0};
        for (role which = RA; which < ROLES; which++) {
            const int64_t place = points->places[which] - first;
            if (place >= 0 && place < together)
                fields[which] = (field){type, (size_t)place * type.size};
        }
        read_records(in, points, rows, (size_t)together * type.size, fields);
    }
    return rows;
}

/* Takes a field such as ('ra', '<f8') or ('flux', '<f4', (5,)) off the text, cuts out its name,
 * and returns its size. */
static size_t parse_field(const input *in, char **text, char **name, npy_type *type) {
    const char *code = find_group(*text, "^\\( *['\"][^'\"]*['\"] *, *(['\"][<>|=][biufcSUVm][0-9]+"
                                         "(\\[[0-9a-z]+])?['\"]) *(, *\\([0-9, ]*\\) *)?\\)");
    if (!code)
        fail("%s: cannot read the dtype from %s on; fields must not be nested, have titles or hold "
             "objects",
             in->name, excerpt_of(*text).text);
    *type = npy_parse_type(code);
    *name = strpbrk(*text, "'\"") + 1;
    *strpbrk(*name, "'\"") = '\0';
    double size = (double)strtoumax(code + 3, text, 10) * (code[2] == 'U' ? 4 : 1);
    *text = strpbrk(*text, "()");
    if (**text == '(') {
        type->kind = 0;
        while (*(*text += strspn(*text, "(, ")) != ')')
            size *= (double)strtoumax(*text, text, 10);
        *text = strchr(*text + 1, ')');
    }
    *text += 1 + strspn(*text + 1, ", ");
    return size <= MOST_ROW_BYTES ? (size_t)size : MOST_ROW_BYTES + 1;
}

/* Returns the rows. */
static int64_t read_structured(input *in, collector *points, npy_header *header) {
    if (header->axes != 1 && (header->axes != 2 || header->shape[1] != 1))
        fail("%s: an array with named fields must have one axis; save it flattened", in->name);
    char *text = header->text + (header->descr - header->text) + 1;
    const size_t most = strlen(text) / 8 + 1;
    column_names columns = {0, resize(NULL, most, sizeof(char *))};
    field *all = resize(NULL, most, sizeof *all);
    size_t size = 0;
    while (*text != ']') {
        all[columns.count].offset = size;
        size += parse_field(in, &text, &columns.names[columns.count], &all[columns.count].type);
        columns.count += *columns.names[columns.count] != '\0'; /* padding has no name */
    }
    choose_columns(in->name, columns, points->wanted, points->places);
    collect_units(points, columns, "", "");
    field fields[ROLES] = {0};
    for (role which = RA; which < ROLES; which++) {
        if (!collects(points, which))
            continue;
        fields[which] = all[points->places[which]];
        if (!fields[which].type.kind)
            fail("%s: the %s must be one number of up to 64 bits a row, but field '%s' is not",
                 in->name, role_names[which],
                 excerpt_of(columns.names[points->places[which]]).text);
    }
    free(all);
    free((void *)columns.names);
    check_claim(in, header, header->shape[0], (double)size);
    read_records(in, points, header->shape[0], size, fields);
    return header->shape[0];
}

void read_npy_catalogue(input *in, collector *points) {
    npy_header header;
    npy_read_header(in->source, in->name, &header);
    const int64_t rows = *header.descr == '[' ? read_structured(in, points, &header)
                                              : read_matrix(in, points, &header);
    npy_expect_end(in->source, in->name);
    collect_rows(points, rows);
}
