/* After the magic come a version, the header's length, the header, which is a Python dictionary,
 * and the items. */
#include "formats/npy.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "failure.h"
#include "formats/pattern.h"

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "items are taken and written as they lie in memory");

enum { MOST_HEADER = 1 << 16, FIRST_BLOCK = 1 << 20 };

typedef struct {
    byte_source *source;
    const char *name;
    char kind; /* NumPy's letter: b, i, u or f */
    bool big_endian;
    size_t item_size;
    int64_t count;
    char *items;
} npy_file;

static void read_header_part(const npy_file *file, void *part, size_t size) {
    if (bytes_fill(file->source, part, size) < size)
        fail("%s: the .npy header is truncated", file->name);
}

static void read_header(const npy_file *file, char header[MOST_HEADER]) {
    unsigned char start[8];
    read_header_part(file, start, sizeof start);
    if (start[6] < 1 || start[6] > 3 || start[7])
        fail("%s: is .npy version %d.%d; only 1.0, 2.0 and 3.0 can be read", file->name, start[6],
             start[7]);
    uint32_t length = 0;
    read_header_part(file, &length, start[6] == 1 ? 2 : 4);
    if (length >= MOST_HEADER)
        fail("%s: the .npy header claims %" PRIu32 " bytes, too many for an array of numbers",
             file->name, length);
    read_header_part(file, header, length);
    header[length] = '\0';
}

#define KEY(name) "['\"]" name "['\"] *: *"

static void parse_type(npy_file *file, const char *header) {
    const char *text = find_group(header, KEY("descr") "(.)");
    if (!text)
        fail("%s: the .npy header is damaged: it has no 'descr'", file->name);
    const char *code = find_group(text, "^['\"][<>|=]?(b1|[iu][1248]|f[248])['\"]");
    if (!code || !strchr("biuf", *code)) /* U is text */
        fail("%s: has dtype %s; only booleans, integers and floats of up to 64 bits can be read",
             file->name, *text == '[' ? "with named fields" : strndupa(text, strcspn(text, ",}")));
    file->big_endian = code[-1] == '>';
    file->kind = code[0];
    file->item_size = (size_t)(code[1] - '0');
}

/* With one long axis, C order and Fortran order are the same. */
static void parse_shape(npy_file *file, const char *header) {
    const char *text = find_group(header, KEY("shape") "(\\([0-9, ]*\\))");
    if (!text)
        fail("%s: the .npy header is damaged: it has no valid 'shape'", file->name);
    file->count = 1;
    for (char *end; *(text += strspn(text, "(, ")) != ')'; text = end) {
        const int64_t length = strtoimax(text, &end, 10);
        if (length > INT64_MAX / 8)
            fail("%s: the .npy header claims a shape that no file can hold", file->name);
        if (length > 1 && file->count > 1)
            fail("%s: has more than one axis that is longer than 1; save it flattened", file->name);
        file->count *= length;
    }
}

static void read_items(npy_file *file) {
    const size_t claimed = (size_t)file->count * file->item_size;
    size_t held = 0;
    do {
        const size_t room = MIN(claimed, 2 * held + FIRST_BLOCK);
        file->items = resize(file->items, room, 1);
        held += bytes_fill(file->source, file->items + held, room - held);
        if (held < room)
            fail("%s: is truncated: its header claims %zu bytes of numbers, and it holds %zu",
                 file->name, claimed, held);
    } while (held < claimed);
    if (bytes_read(file->source, &(char){0}, 1))
        fail("%s: other data follows the array (were several saved to one file?)", file->name);
}

static long double from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const int fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static void make_little_endian(const npy_file *file) {
    const size_t size = file->item_size;
    for (int64_t i = 0; i < file->count; i++) {
        uint64_t item = 0;
        memcpy(&item, file->items + (size_t)i * size, size);
        item = be64toh(item) >> (64 - 8 * size);
        memcpy(file->items + (size_t)i * size, &item, size);
    }
}

static long double item_at(const npy_file *file, int64_t index) {
    const size_t size = file->item_size;
    const size_t unused = 64 - 8 * size;
    tw_value item = {0};
    memcpy(&item, file->items + (size_t)index * size, size);
    if (file->kind == 'f')
        return size == 2 ? from_half(item.uint64) : size == 4 ? item.float32 : item.float64;
    if (file->kind == 'i')
        return (int64_t)(item.uint64 << unused) >> unused;
    return item.uint64;
}

static bool has_type(const npy_file *file, tw_type type) {
    return file->kind == facts_of(type)->kind && file->item_size == facts_of(type)->size;
}

static tw_type own_type(const npy_file *file) {
    for (tw_type type = TW_INT32; type <= TW_FLOAT64; type++)
        if (has_type(file, type))
            return type;
    return file->kind == 'f' ? TW_FLOAT32 : TW_INT64;
}

static void convert(npy_file *file, tw_type type) {
    const type_facts *facts = facts_of(type);
    void *values = resize(NULL, (size_t)file->count, facts->size);
    bool watch_rounding = file->kind != 'f';
    for (int64_t i = 0; i < file->count; i++) {
        const long double item = item_at(file, i);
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
    npy_file file = {source, .name = name};
    char header[MOST_HEADER];
    read_header(&file, header);
    parse_type(&file, header);
    parse_shape(&file, header);
    read_items(&file);
    const tw_type type = options->typed ? options->type : own_type(&file);
    if (file.big_endian)
        make_little_endian(&file);
    if (!has_type(&file, type))
        convert(&file, type);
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
