#include "formats/npy.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/npy_header.h"

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "items are taken and written as they lie in memory");

enum { FIRST_BLOCK = 1 << 20 };

typedef struct {
    byte_source *source;
    const char *name;
    npy_type type;
    int64_t count;
    char *items;
} npy_file;

/* With one long axis, C order and Fortran order are the same. */
static int64_t count_items(const npy_header *header, const char *name) {
    int64_t count = 1;
    for (int axis = 0; axis < header->axes; axis++) {
        if (header->shape[axis] > 1 && count > 1)
            fail("%s: has more than one axis that is longer than 1; save it flattened", name);
        count *= header->shape[axis];
    }
    return count;
}

static void read_items(npy_file *file) {
    const size_t claimed = (size_t)file->count * file->type.size;
    size_t held = 0;
    do {
        const size_t room = MIN(claimed, 2 * held + FIRST_BLOCK);
        file->items = resize(file->items, room, 1);
        held += bytes_fill(file->source, file->items + held, room - held);
        if (held < room)
            fail("%s: is truncated: its header claims %zu bytes of numbers, and it holds %zu",
                 file->name, claimed, held);
    } while (held < claimed);
    npy_expect_end(file->source, file->name);
}

static void make_little_endian(const npy_file *file) {
    const size_t size = file->type.size;
    for (int64_t i = 0; i < file->count; i++) {
        uint64_t item = 0;
        memcpy(&item, file->items + (size_t)i * size, size);
        item = be64toh(item) >> (64 - 8 * size);
        memcpy(file->items + (size_t)i * size, &item, size);
    }
}

static bool has_type(const npy_file *file, tw_type type) {
    return file->type.kind == facts_of(type)->kind && file->type.size == facts_of(type)->size;
}

static tw_type own_type(const npy_file *file) {
    for (tw_type type = TW_INT32; type <= TW_FLOAT64; type++)
        if (has_type(file, type))
            return type;
    return file->type.kind == 'f' ? TW_FLOAT32 : TW_INT64;
}

static void convert(npy_file *file, tw_type type) {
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

numbers npy_read(byte_source *source, const char *name, const numbers_options *options) {
    npy_header header;
    npy_read_header(source, name, &header);
    npy_file file = {source, name, .type = npy_plain_type(&header, name)};
    file.count = count_items(&header, name);
    read_items(&file);
    const tw_type type = options->typed ? options->type : own_type(&file);
    if (!has_type(&file, type))
        convert(&file, type);
    else if (file.type.big_endian)
        make_little_endian(&file);
    return (numbers){name, type, file.count, file.items};
}

void npy_write(FILE *file, tw_type type, int64_t count, const void *values) {
    enum { HEADER = 118 }; /* so that the items start at a multiple of 64 */
    const type_facts *facts = facts_of(type);
    char header[HEADER];
    snprintf(header, sizeof header,
             "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (%" PRId64 ",), }", facts->kind,
             facts->size, count);
    fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, HEADER, 0, HEADER - 1, header);
    fwrite(values, facts->size, (size_t)count, file);
}
