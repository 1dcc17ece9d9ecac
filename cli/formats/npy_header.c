#include "formats/npy_header.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/pattern.h"
#include "truewarp.h"

static void read_part(byte_source *source, const char *name, void *part, size_t size) {
    if (bytes_fill(source, part, size) < size)
        fail("%s: the .npy header is truncated", name);
}

/* Returns the bytes that it took. */
static int64_t read_text(byte_source *source, const char *name, char text[NPY_MOST_HEADER]) {
    unsigned char start[8];
    read_part(source, name, start, sizeof start);
    if (start[6] < 1 || start[6] > 3 || start[7])
        fail("%s: is .npy version %d.%d; only 1.0, 2.0 and 3.0 can be read", name, start[6],
             start[7]);
    uint32_t length = 0;
    const size_t width = start[6] == 1 ? 2 : 4;
    read_part(source, name, &length, width);
    if (length >= NPY_MOST_HEADER)
        fail("%s: the .npy header claims %" PRIu32 " bytes, too many for an array of numbers", name,
             length);
    read_part(source, name, text, length);
    text[length] = '\0';
    return (int64_t)(sizeof start + width + length);
}

#define KEY(name) "['\"]" name "['\"] *: *"

/* Python 2 on Windows ended each length in an L. */
static void parse_shape(npy_header *header, const char *name) {
    const char *text = find_group(header->text, KEY("shape") "(\\(([0-9]L|[0-9, ])*\\))");
    if (!text)
        fail("%s: the .npy header is damaged: it has no valid 'shape'", name);
    header->axes = 0;
    for (char *end; *(text += strspn(text, "(L, ")) != ')'; text = end) {
        const int64_t length = strtoimax(text, &end, 10);
        if (length > INT64_MAX / 8 || header->axes == NPY_MOST_AXES)
            fail("%s: the .npy header claims a shape that no file can hold", name);
        header->shape[header->axes++] = length;
    }
}

void npy_read_header(byte_source *source, const char *name, npy_header *header) {
    header->size = read_text(source, name, header->text);
    header->descr = find_group(header->text, KEY("descr") "(.)");
    if (!header->descr)
        fail("%s: the .npy header is damaged: it has no 'descr'", name);
    header->fortran_order = matches(header->text, KEY("fortran_order") "True");
    parse_shape(header, name);
}

void npy_expect_bytes(const char *name, int64_t claimed, int64_t held) {
    if (held < claimed)
        fail("%s: is truncated: its header claims %" PRId64 " bytes of numbers, and it holds "
             "%" PRId64,
             name, claimed, held);
    if (held > claimed)
        fail("%s: other data follows the array (were several saved to one file?)", name);
}

void npy_expect_end(byte_source *source, const char *name) {
    npy_expect_bytes(name, 0, (int64_t)bytes_read(source, &(char){0}, 1));
}

npy_type npy_parse_type(const char *text) {
    const char *code = find_group(text, "^['\"][<>|=]?(b1|[iu][1248]|f[248])['\"]");
    if (!code || !strchr("biuf", *code)) /* U is text */
        return (npy_type){0};
    return (npy_type){code[0], code[-1] == '>', (size_t)(code[1] - '0')};
}

npy_type npy_plain_type(const npy_header *header, const char *name) {
    const char *text = header->descr;
    const npy_type type = npy_parse_type(text);
    if (!type.kind)
        fail("%s: has dtype %s; only booleans, integers and floats of up to 64 bits can be read",
             name, *text == '[' ? "with named fields" : strndupa(text, strcspn(text, ",}")));
    return type;
}

static long double from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const int fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

long double npy_number(npy_type type, const char *item) {
    const size_t unused = 64 - 8 * type.size;
    tw_value value = {0};
    memcpy(&value, item, type.size);
    if (type.big_endian)
        value.uint64 = be64toh(value.uint64) >> unused;
    if (type.kind == 'f' && type.size == 2)
        return from_half(value.uint64);
    if (type.kind == 'f')
        return type.size == 4 ? value.float32 : value.float64;
    if (type.kind == 'i')
        return (int64_t)(value.uint64 << unused) >> unused;
    return value.uint64;
}
