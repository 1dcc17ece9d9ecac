/* truewarp compact */
#include <inttypes.h>
#include <math.h>

#include "arrays.h"
#include "commands.h"
#include "comparison.h"
#include "failure.h"
#include "library.h"

typedef struct {
    array_options array;
    comparison test;
    const char *mask;
    bool indices, partition;
} compact_arguments;

enum { KEEP = 0x200, MASK, INDICES, PARTITION };

static const struct argp_option option_table[] = {
    {"keep", KEEP, "TEST", 0, "<, <=, >, >=, == or != and a number, in quotes (default: '!=0')", 0},
    {"mask", MASK, "FILE", 0, "keep the numbers whose entry in this FILE is not zero", 0},
    {"indices", INDICES, NULL, 0, "print where each number was, from 0, in its place", 0},
    {"partition", PARTITION, NULL, 0, "after those that are kept, print the others", 0},
    {0}};

static const char help[] = "The numbers in FILE that pass a test, in their order. By default, "
                           "zeros are dropped.\v" ARRAY_HELP "\n\nA NaN passes only !=.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    compact_arguments *arguments = state->input;
    if ((key == KEEP || key == MASK) && (arguments->test.bound || arguments->mask))
        argp_error(state, "give one test: one --keep or one --mask");
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->array;
        return 0;
    case KEEP:
        arguments->test = parse_comparison(state, argument);
        return 0;
    case MASK:
        arguments->mask = parse_path(state, &arguments->array, argument);
        return 0;
    case INDICES:
        arguments->indices = true;
        return 0;
    case PARTITION:
        arguments->partition = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static uint8_t *read_mask(const char *path, const array_options *options, const numbers *all) {
    const numbers entries = read_companion(path, options, all);
    uint8_t *mask = resize(NULL, (size_t)entries.count, 1);
    for (int64_t i = 0; i < entries.count; i++) {
        const long double entry = number_at(entries.values, entries.type, i);
        if (isnan(entry))
            fail("%s, index %" PRId64 ": a NaN in a mask is neither true nor false", entries.source,
                 i);
        mask[i] = entry != 0;
    }
    free(entries.values);
    return mask;
}

int compact_command(int argc, char **argv) {
    compact_arguments arguments = {0};
    const struct argp parser = {option_table, parse, NULL, help, array_parsers, NULL, NULL};
    if (argp_parse(&parser, argc, argv, 0, NULL, &arguments))
        return EXIT_FAILURE;
    const array_options *options = &arguments.array;
    tw_context *context = open_array_context(options, "compact");
    const numbers all = read_numbers(options->path, &options->reading);
    tw_compact_options compact = TW_COMPACT_OPTIONS_INIT;
    compact.partition = arguments.partition;
    if (arguments.test.bound)
        set_comparison(arguments.test, all.type, &compact);
    if (arguments.mask) {
        compact.keep = TW_KEEP_MASK;
        compact.mask = read_mask(arguments.mask, options, &all);
    }

    const tw_type type = arguments.indices ? TW_INT64 : all.type;
    void *output = resize(NULL, (size_t)all.count, facts_of(type)->size);
    int64_t kept = 0;
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    results.kept = &kept;
    results.values = arguments.indices ? NULL : output;
    results.indices = arguments.indices ? output : NULL;
    conclude(
        context,
        tw_compact(context, TW_MEMORY_HOST, all.type, all.count, all.values, &compact, &results),
        &options->common);
    write_numbers(options->common.output, type, arguments.partition ? all.count : kept, output);

    free(output);
    free(all.values);
    free((void *)compact.mask);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
