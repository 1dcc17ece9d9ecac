#include "formats/npy.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/pattern.h"

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "items are taken and written as they lie in memory");

enum { FIRST_BLOCK = 1 << 20 };

bool is_named_npy(const char *path) {
    return path && matches(path, "\\.npy(\\.gz)?$");
}

bool is_npy(const input *in) {
    const bool npy = bytes_start_with(in->source, NPY_MAGIC);
    if (bytes_start_with(in->source, "PK\3\4"))
        fail("%s: is a zip archive, such as .npz or .xlsx; give one array as .npy or text",
             in->name);
    if (!npy && is_named_npy(in->name))
        fail("%s: does not start as a .npy file does; it is truncated, or misnamed", in->name);
    return npy;
}

static int long_axes(const npy_header *header) {
    int count = 0;
    for (int axis = 0; axis < header->axes; axis++)
        count += header->shape[axis] > 1;
    return count;
}

static int64_t count_items(const npy_header *header, const char *name) {
    int64_t count = 1;
    for (int axis = 0; axis < header->axes; axis++)
        if (__builtin_mul_overflow(count, header->shape[axis], &count) || count > INT64_MAX / 8)
            fail("%s: the .npy header claims a shape that no file can hold", name);
    return count;
}

static void read_items(byte_source *source, npy_items *file) {
    const size_t claimed = (size_t)file->count * file->type.size;
    size_t held = 0;
    do {
        const size_t room = MIN(claimed, 2 * held + FIRST_BLOCK);
        file->items = resize(file->items, room, 1);
        held += bytes_fill(source, file->items + held, room - held);
        if (held < room)
            fail("%s: is truncated: its header claims %zu bytes of numbers, and it holds %zu",
                 file->name, claimed, held);
    } while (held < claimed);
    npy_expect_end(source, file->name);
}

/* From Fortran's order, a row at a time. */
static void reorder(npy_items *file, const npy_header *header) {
    const size_t size = file->type.size;
    const int64_t width = header->shape[header->axes - 1];
    const int64_t rows = file->count / width;
    char *ordered = resize(NULL, (size_t)file->count, size);
    for (int64_t row = 0; row < rows; row++) {
        int64_t first = 0;
        for (int64_t axis = header->axes - 2, rest = row; axis >= 0; rest /= header->shape[axis--])
            first = first * header->shape[axis] + rest % header->shape[axis];
        for (int64_t i = 0; i < width; i++)
            memcpy(ordered + (size_t)(row * width + i) * size,
                   file->items + (size_t)(first + i * rows) * size, size);
    }
    free(file->items);
    file->items = ordered;
}

npy_items npy_read_items(byte_source *source, const char *name, const npy_header *header) {
    npy_items file = {name, npy_plain_type(header, name), count_items(header, name), NULL};
    read_items(source, &file);
    if (header->fortran_order && file.count && long_axes(header) > 1)
        reorder(&file, header);
    return file;
}

static void make_little_endian(const npy_items *file) {
    const size_t size = file->type.size;
    for (int64_t i = 0; i < file->count; i++) {
        uint64_t item = 0;
        memcpy(&item, file->items + (size_t)i * size, size);
        item = be64toh(item) >> (64 - 8 * size);
        memcpy(file->items + (size_t)i * size, &item, size);
    }
}

static bool has_type(const npy_items *file, tw_type type) {
    return file->type.kind == facts_of(type)->kind && file->type.size == facts_of(type)->size;
}

static tw_type own_type(const npy_items *file) {
    for (tw_type type = TW_INT32; type <= TW_FLOAT64; type++)
        if (has_type(file, type))
            return type;
    return file->type.kind == 'f' ? TW_FLOAT32 : TW_INT64;
}

static void convert(npy_items *file, tw_type type) {
    const type_facts *facts = facts_of(type);
    void *values = resize(NULL, (size_t)file->count, facts->size);
    bool watch_rounding = file->type.kind != 'f';
    for (int64_t i = 0; i < file->count; i++) {
        const long double item = npy_number(file->type, file->items + (size_t)i * file->type.size);
        const fit fits = store_number(values, type, i, item);
        if (fits == FIT_NONE)
            fail("%s, index %" PRId64 ": %.20Lg does not fit %s", file->name, i, item, facts->name);
        if (fits == FIT_ROUNDED && watch_rounding) {
            warn_user("%s, index %" PRId64 ": %.20Lg is the first integer that %s rounds",
                      file->name, i, item, facts->name);
            watch_rounding = false;
        }
    }
    free(file->items);
    file->items = values;
}

numbers npy_numbers(npy_items file, const numbers_options *options) {
    const tw_type type = options->typed ? options->type : own_type(&file);
    if (!has_type(&file, type))
        convert(&file, type);
    else if (file.type.big_endian)
        make_little_endian(&file);
    return (numbers){file.name, type, file.count, file.items};
}

numbers npy_read(byte_source *source, const char *name, const numbers_options *options) {
    npy_header header;
    npy_read_header(source, name, &header);
    if (long_axes(&header) > 1 && count_items(&header, name))
        fail("%s: has more than one axis that is longer than 1; save it flattened", name);
    return npy_numbers(npy_read_items(source, name, &header), options);
}

void npy_write_header(FILE *file, npy_type type, int axes, const int64_t *shape) {
    enum { HEADER = 118 }; /* so that the items start at a multiple of 64 */
    char columns[24] = "";
    if (axes == 2)
        snprintf(columns, sizeof columns, " %" PRId64, shape[1]);
    char header[HEADER];
    snprintf(header, sizeof header,
             "{'descr': '<%c%d', 'fortran_order': False, 'shape': (%" PRId64 ",%s), }", type.kind,
             (int)type.size, shape[0], columns);
    fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, HEADER, 0, HEADER - 1, header);
}

void npy_write(FILE *file, tw_type type, int64_t count, const void *values) {
    const type_facts *facts = facts_of(type);
    npy_write_header(file, (npy_type){.kind = facts->kind, .size = facts->size}, 1, &count);
    fwrite(values, facts->size, (size_t)count, file);
}
