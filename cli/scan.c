/* truewarp scan */
#include <inttypes.h>

#include "arrays.h"
#include "commands.h"
#include "failure.h"
#include "library.h"

typedef struct {
    array_options array;
    tw_scan_options scan;
    const char *segments;
} scan_arguments;

enum { EXCLUSIVE = 0x200, OP, SEGMENTS };

static const struct argp_option option_table[] = {
    {"exclusive", EXCLUSIVE, NULL, 0, "leave each number out of its own result", 0},
    {"op", OP, "OP", 0, "sum (the default), min or max", 0},
    {"segments", SEGMENTS, "FILE", 0, SEGMENTS_HELP, 0},
    {0}};

static const char help[] =
    "The running sum, minimum or maximum of the numbers in FILE.\v" ARRAY_HELP
    "\n\nThe results have the type of the input. Integer sums wrap.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    scan_arguments *arguments = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->array;
    else if (key == EXCLUSIVE)
        arguments->scan.exclusive = 1;
    else if (key == OP)
        arguments->scan.op = (tw_scan_op)parse_choice(state, "--op", argument, "sum|min|max");
    else if (key == SEGMENTS)
        arguments->segments = parse_path(state, &arguments->array, argument);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* A sum has wrapped where it differs from the one before by more than any input can. */
static void warn_of_wrapping(const numbers *sums, tw_segments segments) {
    const type_facts *facts = facts_of(sums->type);
    const int64_t *next_start = segments.offsets;
    for (int64_t i = 1; i < sums->count; i++) {
        const long double step =
            number_at(sums->values, sums->type, i) - number_at(sums->values, sums->type, i - 1);
        if (step >= facts->least && step <= facts->most)
            continue;
        while (next_start && *next_start < i)
            next_start++;
        if (!next_start || *next_start != i) {
            warn_user("the sum at index %" PRId64
                      " is the first that wraps around in %s; see --type",
                      i, facts->name);
            return;
        }
    }
}

int scan_command(int argc, char **argv) {
    scan_arguments arguments = {.scan = TW_SCAN_OPTIONS_INIT};
    const struct argp parser = {option_table, parse, NULL, help, array_parsers, NULL, NULL};
    if (argp_parse(&parser, argc, argv, 0, NULL, &arguments))
        return EXIT_FAILURE;
    const array_options *options = &arguments.array;
    tw_scan_options *scan = &arguments.scan;
    tw_context *context = open_array_context(options, "scan");
    const numbers all = read_numbers(options->path, &options->reading);
    scan->segments = read_segments(arguments.segments, options, &all);

    conclude(context,
             tw_scan(context, TW_MEMORY_HOST, all.type, all.count, all.values, all.values, scan),
             &options->common);
    if (scan->op == TW_SCAN_SUM && !is_float(all.type))
        warn_of_wrapping(&all, scan->segments);
    write_numbers(options->common.output, all.type, all.count, all.values);

    free(all.values);
    free((void *)scan->segments.offsets);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
