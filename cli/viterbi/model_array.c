#include "viterbi/model_array.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "failure.h"
#include "formats/buffer.h"
#include "formats/excerpt.h"
#include "formats/npy.h"
#include "formats/numeral.h"
#include "formats/output.h"

typedef struct {
    const char *source, *key;
    const json_t *root;
    array_shape shape; /* of the first item at each depth */
    bool logs;
} nested_lists;

static void check_limits(const char *source, const array_key *key, array_shape shape) {
    if (shape.lengths[0] > TW_MAX_STATES)
        fail("%s: %s is for %" PRId64 " states, over the limit of %d", source, key->name,
             shape.lengths[0], TW_MAX_STATES);
    for (int axis = 1; axis < shape.axes; axis++)
        if (shape.lengths[axis] > key->most_columns)
            fail("%s: %s has %" PRId64 " columns, over the limit of %d", source, key->name,
                 shape.lengths[axis], key->most_columns);
}

static model_array read_file(const viterbi_arguments *arguments, const char *source,
                             const array_key *key, const char *file) {
    const char *slash = *file == '/' ? NULL : strrchr(source, '/');
    const int folder = slash ? (int)(slash + 1 - source) : 0;
    char *path;
    char *name;
    if (asprintf(&path, "%.*s%s", folder, source, file) < 0 ||
        asprintf(&name, "%s: %s: %s", source, key->name, path) < 0)
        fail("out of memory");
    if (output_replaces(arguments->common.output, path) ||
        (arguments->plot && output_replaces(arguments->plot, path)))
        fail("%s: is the same file as an output", name);
    byte_source *bytes = bytes_open(path, name);
    if (!bytes_start_with(bytes, NPY_MAGIC))
        fail("%s: is not a .npy file", name);
    npy_header header;
    npy_read_header(bytes, name, &header);
    model_array array = {.shape = shape_of_npy(&header, name)};
    check_limits(source, key, array.shape);
    npy_array items = npy_open(bytes, name, &header);
    array.float32 = items.type.kind == 'f' && items.type.size < sizeof(double);
    array.all = (numbers){source, TW_FLOAT64, items.count,
                          npy_read_numbers(&items, items.count, TW_FLOAT64)};
    items.items.data = NULL; /* the model keeps them */
    npy_close(&items);
    bytes_close(bytes);
    free(name);
    free(path);
    return array;
}

/* JSON has no minus infinity, so programs write a word or null for it. */
static double read_number(const nested_lists *lists, const json_t *value, int64_t item) {
    if (json_is_number(value))
        return json_number_value(value);
    if (json_is_null(value) && lists->logs)
        return -INFINITY;
    numeral word;
    if (json_is_string(value) && parse_numeral(json_string_value(value), TW_FLOAT64, &word) &&
        !isfinite(word.value))
        return (double)word.value;
    fail("%s: %s%s is %s, not a number%s", lists->source, lists->key,
         spell_place(lists->shape, item).text, excerpt_of(json_dumps(value, JSON_ENCODE_ANY)).text,
         json_is_null(value) ? "; with --log, null is minus infinity" : "");
}

/* The innermost list with this number, among `rows` in C order. */
static const json_t *find_row(const nested_lists *lists, int64_t row, int64_t rows) {
    const int64_t *lengths = lists->shape.lengths;
    const json_t *list = lists->root;
    for (int axis = 1; axis < lists->shape.axes; axis++) {
        rows /= lengths[axis - 1];
        list = json_array_get(list, (size_t)(row / rows % lengths[axis - 1]));
        if ((int64_t)json_array_size(list) != lengths[axis]) {
            array_shape outer = lists->shape;
            outer.axes = axis;
            fail("%s: %s%s must be a list of %" PRId64 ", as the first is", lists->source,
                 lists->key, spell_place(outer, row / rows).text, lengths[axis]);
        }
    }
    return list;
}

static model_array read_lists(nested_lists lists, const array_key *key) {
    array_shape *shape = &lists.shape;
    for (const json_t *list = lists.root; json_is_array(list); list = json_array_get(list, 0)) {
        if (shape->axes == MOST_AXES || !json_array_size(list))
            fail("%s: %s %s", lists.source, lists.key,
                 json_array_size(list) ? "is nested too deeply" : "is empty");
        shape->lengths[shape->axes++] = (int64_t)json_array_size(list);
    }
    if (!shape->axes)
        fail("%s: %s must be a list, or the path of a .npy file", lists.source, lists.key);
    check_limits(lists.source, key, *shape);
    const int64_t width = shape->lengths[shape->axes - 1];
    int64_t rows = 1;
    for (int axis = 0; axis < shape->axes - 1; axis++)
        rows *= shape->lengths[axis];
    buffer values = {0};
    for (int64_t row = 0; row < rows; row++) {
        const json_t *list = find_row(&lists, row, rows);
        for (int64_t i = 0; i < width; i++) {
            const double number =
                read_number(&lists, json_array_get(list, (size_t)i), row * width + i);
            buffer_append(&values, &number, sizeof number);
        }
    }
    return (model_array){*shape, {lists.source, TW_FLOAT64, rows * width, values.data}, false};
}

model_array read_model_array(const viterbi_arguments *arguments, const char *source,
                             const array_key *key, const json_t *value) {
    if (!value)
        return (model_array){0};
    if (json_is_string(value))
        return read_file(arguments, source, key, json_string_value(value));
    return read_lists((nested_lists){source, key->name, value, .logs = key->logs}, key);
}
