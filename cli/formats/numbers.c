#include "formats/numbers.h"

#include "failure.h"
#include "formats/npy.h"
#include "formats/number_lines.h"
#include "formats/numeral.h"
#include "formats/output.h"
#include "formats/pattern.h"

static bool is_named_npy(const char *path) {
    return path && matches(path, "\\.npy(\\.gz)?$");
}

numbers read_numbers(const char *path, const numbers_options *options) {
    input in = input_open(path);
    const bool npy = bytes_start_with(in.source, NPY_MAGIC);
    if (bytes_start_with(in.source, "PK\3\4"))
        fail("%s: is a zip archive, such as .npz or .xlsx; give one array as .npy or text",
             in.name);
    if (!npy && is_named_npy(path))
        fail("%s: does not start as a .npy file does; it is truncated, or misnamed", in.name);
    const numbers all =
        npy ? npy_read(in.source, in.name, options) : read_number_lines(&in, options);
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
