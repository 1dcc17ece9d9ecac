#include "formats/numbers.h"

#include <sys/param.h>

#include "failure.h"
#include "formats/npy.h"
#include "formats/number_lines.h"
#include "formats/pattern.h"

struct number_source {
    input in;
    numbers_options options;
    number_lines *lines; /* NULL for .npy */
    npy_array array;
};

number_file numbers_open(const char *path, const numbers_options *options) {
    struct number_source *source = resize(NULL, 1, sizeof *source);
    *source = (struct number_source){input_open(path), .options = *options};
    number_file file = {.part.source = source->in.name, .whole = options->whole, .source = source};
    if (matches(path, "\\.gz$") && bytes_size_in_place(source->in.source) == 0)
        fail("%s: is truncated: even a gzip file without numbers has some bytes", path);
    if (is_npy(&source->in)) {
        source->array = npy_open_column(source->in.source, source->in.name);
        file.part.type = options->typed ? options->type : npy_own_type(source->array.type);
        file.total = source->array.count;
    } else {
        source->lines = number_lines_open(&source->in, &source->options);
        file.part.type = number_lines_type(source->lines);
        file.total = number_lines_total(source->lines);
    }
    return file;
}

bool numbers_next(number_file *file) {
    if (file->last)
        return false;
    struct number_source *source = file->source;
    numbers *part = &file->part;
    const int64_t most = file->whole ? file->total : PART_LENGTH;
    file->first += part->count;
    if (source->lines) {
        part->values = resize(part->values, (size_t)most, facts_of(part->type)->size);
        part->count = number_lines_read(source->lines, part->values, most);
        file->total = number_lines_total(source->lines);
    } else {
        part->count = MIN(most, file->total - file->first);
        part->values = npy_read_numbers(&source->array, part->count, part->type);
    }
    file->last = file->whole || part->count < most;
    return true;
}

int64_t numbers_total(number_file *file) {
    while (file->total < 0)
        numbers_next(file);
    return file->total;
}

void numbers_close(number_file *file) {
    struct number_source *source = file->source;
    if (!source)
        return;
    if (source->lines) {
        number_lines_close(source->lines);
        free(file->part.values);
    }
    npy_close(&source->array);
    input_close(&source->in);
    free(source);
}
