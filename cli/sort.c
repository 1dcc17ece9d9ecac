/* truewarp sort */
#include "commands.h"
#include "failure.h"
#include "library.h"
#include "segments.h"

typedef struct {
    array_options array;
    tw_sort_options sort;
    bool indices;
    const char *values, *segments;
} sort_arguments;

enum { DESCENDING = 0x200, INDICES, VALUES, SEGMENTS };

static const struct argp_option option_table[] = {
    {"descending", DESCENDING, NULL, 0, "put the highest first", 0},
    {"indices", INDICES, NULL, 0, "print where each number was, from 0, in its place", 0},
    {"values", VALUES, "FILE", 0, "print each number's entry in this FILE, in its place", 0},
    {"segments", SEGMENTS, "FILE", 0, SEGMENTS_HELP, 0},
    {0}};

static const char help[] =
    "The numbers in FILE, from the lowest to the highest.\v" ARRAY_HELP
    "\n\nIn both directions equal numbers keep their order, -0 equals 0, and NaNs come last.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    sort_arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->array;
        return 0;
    case DESCENDING:
        arguments->sort.descending = 1;
        return 0;
    case INDICES:
        arguments->indices = true;
        return 0;
    case VALUES:
        arguments->values = parse_path(state, &arguments->array, argument);
        return 0;
    case SEGMENTS:
        arguments->segments = parse_path(state, &arguments->array, argument);
        return 0;
    case ARGP_KEY_END:
        if (arguments->indices && arguments->values)
            argp_error(state, "give --indices or --values, not both");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Writes the keys themselves unless something else is asked for. */
static void sort(tw_context *context, const sort_arguments *arguments, number_file *operand) {
    const numbers *keys = &operand->part;
    numbers result = *keys;
    number_file values = {0};
    int64_t *indices = NULL;
    tw_status status;
    if (arguments->indices) {
        result.type = TW_INT64;
        result.values = indices = resize(NULL, (size_t)keys->count, sizeof *indices);
        status = tw_sort_indices(context, TW_MEMORY_HOST, keys->type, keys->count, keys->values,
                                 NULL, indices, &arguments->sort);
    } else if (arguments->values) {
        values = open_companion(arguments->values, &arguments->array, operand);
        next_companion(&values, operand);
        result = values.part;
        status = tw_sort_pairs(context, TW_MEMORY_HOST, keys->type, keys->count, keys->values, NULL,
                               facts_of(result.type)->size, result.values, result.values,
                               &arguments->sort);
    } else {
        status = tw_sort(context, TW_MEMORY_HOST, keys->type, keys->count, keys->values,
                         keys->values, &arguments->sort);
    }
    conclude(context, status, &arguments->array.common);
    number_writer writer = {arguments->array.common.output, result.type, .total = result.count};
    write_numbers(&writer, result.values, result.count);
    close_numbers(&writer);
    numbers_close(&values);
    free(indices);
}

int sort_command(int argc, char **argv) {
    sort_arguments arguments = {.sort = TW_SORT_OPTIONS_INIT};
    const struct argp parser = {option_table, parse, NULL, help, array_parsers, NULL, NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    const array_options *options = &arguments.array;
    tw_context *context = open_array_context(options, "sort");
    number_file keys = open_operand(options, true);
    numbers_next(&keys);
    segment_file segments = open_segments(arguments.segments, options);
    arguments.sort.segments = next_segments(&segments, &keys);
    sort(context, &arguments, &keys);

    close_segments(&segments);
    numbers_close(&keys);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
