#include "formats/npy.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/pattern.h"

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "items are taken and written as they lie in memory");

enum { BLOCK = 1 << 20 };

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

static int64_t bytes_of(const npy_array *array, int64_t count) {
    return count * (int64_t)array->type.size;
}

npy_array npy_open(byte_source *source, const char *name, const npy_header *header) {
    npy_array array = {name, npy_plain_type(header, name), count_items(header, name),
                       .source = source};
    const int64_t size = bytes_size_in_place(source);
    if (size >= 0)
        npy_expect_bytes(name, bytes_of(&array, array.count), size - header->size);
    if (header->fortran_order && array.count && long_axes(header) > 1) {
        array.axes = header->axes;
        memcpy(array.shape, header->shape, (size_t)array.axes * sizeof *array.shape);
    }
    return array;
}

npy_array npy_open_column(byte_source *source, const char *name) {
    npy_header header;
    npy_read_header(source, name, &header);
    if (long_axes(&header) > 1 && count_items(&header, name))
        fail("%s: has more than one axis that is longer than 1; save it flattened", name);
    return npy_open(source, name, &header);
}

/* The next items as they lie, from number `first` on. */
static void read_stored(npy_array *array, int64_t first, int64_t count) {
    const size_t wanted = (size_t)bytes_of(array, count);
    buffer *items = &array->items;
    items->size = 0;
    do {
        const size_t room = MIN(wanted - items->size, BLOCK);
        const size_t found = bytes_fill(array->source, buffer_reserve(items, room), room);
        items->size += found;
        if (found < room)
            npy_expect_bytes(array->name, bytes_of(array, array->count),
                             bytes_of(array, first) + (int64_t)items->size);
    } while (items->size < wanted);
    if (first + count == array->count)
        npy_expect_end(array->source, array->name);
}

/* In Fortran's order, every part is spread over the whole file. */
static void store_all(npy_array *array) {
    array->stored.in_memory = array->taken == array->count;
    for (int64_t first = 0; first < array->count; first += BLOCK) {
        read_stored(array, first, MIN(BLOCK, array->count - first));
        spool_add_block(&array->stored, array->items.data, array->items.size);
    }
}

/* A column runs along the first axis. Returns its place in C's order, given that in Fortran's. */
static int64_t place_of_column(const npy_array *array, int64_t column) {
    int64_t place = 0;
    for (int axis = 1; axis < array->axes; column /= array->shape[axis++])
        place = place * array->shape[axis] + column % array->shape[axis];
    return place;
}

static void read_reordered(npy_array *array, int64_t count) {
    enum { WORTH_A_READ = 4096 }; /* to skip fewer bytes, it is quicker to read them */
    const size_t size = array->type.size;
    const int64_t height = array->shape[0];
    const int64_t columns = array->count / height;
    const int64_t rows = count / columns;
    const int64_t together =
        bytes_of(array, height) > WORTH_A_READ ? 1 : BLOCK / bytes_of(array, height);
    array->items.size = 0;
    char *items = buffer_reserve(&array->items, (size_t)count * size);
    char *window = resize(NULL, (size_t)((together - 1) * height + rows), size);
    for (int64_t column = 0; column < columns; column++) {
        if (column % together == 0)
            spool_read_at(&array->stored, bytes_of(array, column * height + array->first / columns),
                          window,
                          (size_t)((MIN(together, columns - column) - 1) * height + rows) * size);
        const char *from = window + bytes_of(array, column % together * height);
        char *to = items + bytes_of(array, place_of_column(array, column));
        for (int64_t row = 0; row < rows; row++)
            memcpy(to + bytes_of(array, row * columns), from + bytes_of(array, row), size);
    }
    free(window);
}

char *npy_read_items(npy_array *array, int64_t count) {
    array->first = array->taken;
    array->taken += count;
    if (!array->axes) {
        read_stored(array, array->first, count);
        return array->items.data;
    }
    if (!array->first)
        store_all(array);
    read_reordered(array, count);
    if (array->taken == array->count)
        spool_free(&array->stored);
    return array->items.data;
}

static void make_little_endian(char *items, int64_t count, size_t size) {
    uint32_t *narrow = (uint32_t *)items;
    uint64_t *wide = (uint64_t *)items;
    for (int64_t i = 0; i < count; i++)
        if (size == sizeof *narrow)
            narrow[i] = be32toh(narrow[i]);
        else
            wide[i] = be64toh(wide[i]);
}

static bool is_type(npy_type stored, tw_type type) {
    return stored.kind == facts_of(type)->kind && stored.size == facts_of(type)->size;
}

tw_type npy_own_type(npy_type stored) {
    for (tw_type type = TW_INT32; type <= TW_FLOAT64; type++)
        if (is_type(stored, type))
            return type;
    return stored.kind == 'f' ? TW_FLOAT32 : TW_INT64;
}

/* Masks come as bytes, which need none of convert's checks. */
static void widen_bytes(const npy_array *array, int64_t count, int64_t *values) {
    const uint8_t *bytes = (const uint8_t *)array->items.data;
    const int sign = array->type.kind == 'i' ? 0x80 : 0;
    for (int64_t i = 0; i < count; i++)
        values[i] = (bytes[i] ^ sign) - sign;
}

static void convert(npy_array *array, int64_t count, tw_type type, void *values) {
    const char *type_name = facts_of(type)->name;
    for (int64_t i = 0; i < count; i++) {
        const long double item = npy_number(array->type, array->items.data + bytes_of(array, i));
        const fit fits = store_number(values, type, i, item);
        if (fits == FIT_NONE)
            fail("%s, index %" PRId64 ": %.20Lg does not fit %s", array->name, array->first + i,
                 item, type_name);
        if (fits == FIT_ROUNDED && array->type.kind != 'f' && !array->rounded) {
            warn_user("%s, index %" PRId64 ": %.20Lg is the first integer that %s rounds",
                      array->name, array->first + i, item, type_name);
            array->rounded = true;
        }
    }
}

void *npy_read_numbers(npy_array *array, int64_t count, tw_type type) {
    char *items = npy_read_items(array, count);
    if (is_type(array->type, type)) {
        if (array->type.big_endian)
            make_little_endian(items, count, array->type.size);
        return items;
    }
    const size_t bytes = (size_t)count * facts_of(type)->size;
    void *values = resize(NULL, bytes, 1);
    if (array->type.size == 1 && type == TW_INT64)
        widen_bytes(array, count, values);
    else
        convert(array, count, type, values);
    free(items);
    array->items = (buffer){values, bytes, bytes};
    return values;
}

void npy_close(npy_array *array) {
    free(array->items.data);
    spool_free(&array->stored);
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
