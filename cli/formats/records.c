#include "formats/records.h"

#include <string.h>
#include <utf8proc.h>

#include "failure.h"

static int64_t *integers(const buffer *of) {
    return (int64_t *)of->data;
}

static void mark_end(buffer *offsets, const buffer *text) {
    int64_t end = (int64_t)text->size;
    buffer_append(offsets, &end, sizeof end);
}

records records_create(const char *source) {
    records all = {.source = source};
    buffer_reserve(&all.symbols, 0);
    buffer_reserve(&all.names, 0);
    mark_end(&all.offsets, &all.symbols);
    mark_end(&all.name_offsets, &all.names);
    return all;
}

void records_free(records *all) {
    free(all->symbols.data);
    free(all->offsets.data);
    free(all->names.data);
    free(all->name_offsets.data);
    free(all->line_numbers.data);
}

void records_clear(records *all) {
    all->first += all->count;
    all->count = 0;
    all->symbols.size = all->names.size = all->line_numbers.size = 0;
    all->offsets.size = all->name_offsets.size = sizeof(int64_t);
    all->beyond_ascii = false;
}

void records_end_at(records *all, int64_t end) {
    buffer_append(&all->offsets, &end, sizeof end);
    mark_end(&all->name_offsets, &all->names);
    all->count++;
}

void records_end(records *all) {
    records_end_at(all, (int64_t)all->symbols.size);
}

bool is_ascii(const char *text, size_t length) {
    unsigned char any = 0;
    for (size_t i = 0; i < length; i++)
        any |= (unsigned char)text[i];
    return any < 0x80;
}

bool append_composed(buffer *to, const char *text, size_t length) {
    utf8proc_uint8_t *composed;
    utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length,
                                         &composed, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size == UTF8PROC_ERROR_INVALIDUTF8)
        return false;
    if (size < 0)
        fail("%s", utf8proc_errmsg(size));
    buffer_append(to, composed, (size_t)size);
    free(composed);
    return true;
}

bool records_add_text(records *all, const char *text, size_t length) {
    const size_t start = all->symbols.size;
    if (is_ascii(text, length))
        buffer_append(&all->symbols, text, length);
    else if (append_composed(&all->symbols, text, length)) /* the Kelvin sign becomes a K */
        all->beyond_ascii |= !is_ascii(all->symbols.data + start, all->symbols.size - start);
    else
        return false;
    buffer_append(&all->names, text, length);
    records_end(all);
    return true;
}

size_t records_open_size(const records *all) {
    return all->symbols.size - (size_t)integers(&all->offsets)[all->count];
}

const char *records_name(const records *all, int64_t index, size_t *length) {
    const int64_t *offsets = integers(&all->name_offsets) + index;
    *length = (size_t)(offsets[1] - offsets[0]);
    return all->names.data + offsets[0];
}

int64_t records_length(const records *all, int64_t index) {
    return integers(&all->offsets)[index + 1] - integers(&all->offsets)[index];
}

void records_fold_case(records *all) {
    unsigned char *symbols = (unsigned char *)all->symbols.data;
    for (size_t i = 0, size = all->symbols.size; i < size; i++)
        symbols[i] -= (unsigned char)(symbols[i] - 'a') < 26 ? 'a' - 'A' : 0;
}

void records_widen(records *all) {
    const utf8proc_uint8_t *text = (const utf8proc_uint8_t *)all->symbols.data;
    utf8proc_int32_t *points = resize(NULL, all->symbols.size, sizeof *points);
    int64_t *offsets = integers(&all->offsets);
    int64_t count = 0;
    for (int64_t record = 1, byte = 0; record <= all->count; record++) {
        while (byte < offsets[record])
            byte += utf8proc_iterate(text + byte, offsets[record] - byte, &points[count++]);
        offsets[record] = count;
    }
    free(all->symbols.data);
    size_t size = (size_t)count * sizeof *points;
    all->symbols = (buffer){(char *)points, size, size};
}

/* Unicode's folding, which also unites the two lower-case sigmas. Where that would give several
 * letters, as "ss" for a sharp s, the lower case stands in. */
static utf8proc_int32_t fold(utf8proc_int32_t point) {
    utf8proc_int32_t folded;
    return utf8proc_decompose_char(point, &folded, 1, UTF8PROC_CASEFOLD, NULL) == 1
               ? folded
               : utf8proc_tolower(point);
}

void records_fold_wide_case(records *all) {
    utf8proc_int32_t *points = (utf8proc_int32_t *)all->symbols.data;
    for (size_t i = 0, count = all->symbols.size / sizeof *points; i < count; i++)
        points[i] = fold(points[i]);
}

tw_strings records_strings(const records *all) {
    return (tw_strings){all->symbols.data, integers(&all->offsets), all->count};
}
