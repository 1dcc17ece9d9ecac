#include "arrays.h"

#include <inttypes.h>
#include <string.h>

#include "failure.h"
#include "formats/output.h"
#include "formats/pattern.h"
#include "library.h"

enum { TYPE = 0x180, DECIMAL_COMMA, VARIANT };

const char *parse_path(struct argp_state *state, array_options *options, const char *path) {
    if (strcmp(path, "-") == 0) {
        if (options->piped)
            argp_error(state, "only one file can be standard input");
        options->piped = true;
    }
    return path;
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    array_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->common;
        return 0;
    case TYPE:
        options->reading.typed = true;
        options->reading.type = (tw_type)parse_choice(state, "--type", argument, TYPE_NAMES);
        return 0;
    case DECIMAL_COMMA:
        options->reading.decimal_comma = true;
        return 0;
    case VARIANT:
        options->variant = argument;
        return 0;
    case ARGP_KEY_ARG:
        options->path = parse_path(state, options, argument);
        return 0;
    case ARGP_KEY_END:
        if (state->arg_num != 1)
            argp_error(state, "give one file, or - for standard input");
        if (options->common.output && matches(options->common.output, "\\.npz$"))
            argp_error(state, "-o writes text or .npy, not .npz");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option table[] = {
    {"type", TYPE, "TYPE", 0, "read FILE as int32, uint32, int64, uint64, float32 or float64", 0},
    {"decimal-comma", DECIMAL_COMMA, NULL, 0, "text has 1,5 for 1.5", 0},
    {"variant", VARIANT, "NAME", 0, VARIANT_HELP, 0},
    {0}};

static const struct argp parser = {table, parse, "FILE", NULL, common_parsers, NULL, NULL};

const struct argp_child array_parsers[] = {{&parser, 0, "Options of scan, compact and sort:", 0},
                                           {0}};

tw_context *open_array_context(const array_options *options, const char *operation) {
    tw_context *context = open_context(&options->common);
    force_variant(context, operation, options->variant);
    output_check(options->common.output);
    return context;
}

numbers read_companion(const char *path, const array_options *options, const numbers *all) {
    const numbers_options reading = {.decimal_comma = options->reading.decimal_comma};
    const numbers companion = read_numbers(path, &reading);
    if (companion.count != all->count)
        fail("%s has %" PRId64 " number%s and %s has %" PRId64 ": they must have as many",
             all->source, all->count, all->count == 1 ? "" : "s", companion.source,
             companion.count);
    return companion;
}

tw_segments read_segments(const char *path, const array_options *options, const numbers *all) {
    if (!path)
        return (tw_segments){0};
    const numbers_options reading = {true, TW_INT64, options->reading.decimal_comma};
    const numbers file = read_numbers(path, &reading);
    const int64_t *offsets = file.values;
    if (!file.count || offsets[0] != 0 || offsets[file.count - 1] != all->count)
        fail("%s: the offsets must start with 0 and end with %" PRId64 ", the count of %s",
             file.source, all->count, all->source);
    for (int64_t i = 1; i < file.count; i++)
        if (offsets[i] < offsets[i - 1])
            fail("%s, index %" PRId64 ": the offsets fall from %" PRId64 " to %" PRId64,
                 file.source, i, offsets[i - 1], offsets[i]);
    return (tw_segments){offsets, file.count - 1};
}
