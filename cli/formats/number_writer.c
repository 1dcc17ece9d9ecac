#include "formats/number_writer.h"

#include "formats/digits.h"
#include "formats/npy.h"
#include "formats/output.h"

/* So that it does not read back as an integer. */
static char *write_real(char *to, tw_type type, double number) {
    char *const end = write_float(to, type, number);
    for (const char *c = end - 1; c >= to; c--)
        if (*c == '.' || *c > '9')
            return end;
    return stpcpy(end, ".0");
}

static char *write_number(char *to, tw_type type, const void *values, int64_t index) {
    switch (type) {
    case TW_INT32:
        return write_signed(to, ((const int32_t *)values)[index]);
    case TW_UINT32:
        return write_unsigned(to, ((const uint32_t *)values)[index]);
    case TW_FLOAT32:
        return write_real(to, type, ((const float *)values)[index]);
    case TW_INT64:
        return write_signed(to, ((const int64_t *)values)[index]);
    case TW_UINT64:
        return write_unsigned(to, ((const uint64_t *)values)[index]);
    default:
        return write_real(to, type, ((const double *)values)[index]);
    }
}

static void write_lines(const number_writer *writer, const void *values, int64_t count) {
    enum { BLOCK = 1 << 16 };
    char block[BLOCK + DIGITS_ROOM];
    for (int64_t i = 0; i < count;) {
        char *end = block;
        for (; i < count && end < block + BLOCK; i++) {
            end = write_number(end, writer->type, values, i);
            *end++ = '\n';
        }
        fwrite(block, 1, (size_t)(end - block), writer->file);
    }
}

static void write_header(const number_writer *writer, int64_t count) {
    const type_facts *facts = facts_of(writer->type);
    npy_write_header(writer->file, (npy_type){.kind = facts->kind, .size = facts->size}, 1, &count);
}

/* A header has one length whatever its count, so one in a plain file can be put right later. */
static void begin(number_writer *writer) {
    writer->file = output_open(writer->path);
    writer->npy = is_named_npy(writer->path);
    writer->withheld = writer->npy && writer->total < 0 && fseek(writer->file, 0, SEEK_SET);
    if (writer->npy && !writer->withheld)
        write_header(writer, writer->total);
}

void write_numbers(number_writer *writer, const void *values, int64_t count) {
    const size_t size = facts_of(writer->type)->size;
    if (!writer->file)
        begin(writer);
    if (writer->withheld)
        spool_add_block(&writer->items, values, (size_t)count * size);
    else if (writer->npy)
        fwrite(values, size, (size_t)count, writer->file);
    else
        write_lines(writer, values, count);
    writer->written += count;
}

void close_numbers(number_writer *writer) {
    if (writer->npy && writer->total < 0 && (writer->withheld || !fseek(writer->file, 0, SEEK_SET)))
        write_header(writer, writer->written);
    spool_pour(&writer->items, writer->file);
    output_close(writer->file, writer->path);
    spool_free(&writer->items);
}
