#include "formats/numbers.h"

#include "formats/npy.h"
#include "formats/number_lines.h"
#include "formats/numeral.h"
#include "formats/output.h"

numbers read_numbers(const char *path, const numbers_options *options) {
    input in = input_open(path);
    const numbers all =
        is_npy(&in) ? npy_read(in.source, in.name, options) : read_number_lines(&in, options);
    input_close(&in);
    return all;
}

void write_numbers(const char *path, tw_type type, int64_t count, const void *values) {
    FILE *file = output_open(path);
    if (is_named_npy(path))
        npy_write(file, type, count, values);
    else
        for (int64_t i = 0; i < count && !ferror(file); i++)
            print_numeral(file, type, number_at(values, type, i));
    output_close(file, path);
}
