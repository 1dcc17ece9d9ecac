#include "arrays.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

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

number_file open_operand(const array_options *options, bool whole) {
    numbers_options reading = options->reading;
    reading.whole = whole || output_overwrites(options->common.output, options->path);
    return numbers_open(options->path, &reading);
}

void begin_computing(tw_context *context, const array_options *options,
                     const number_file *operand) {
    if (!operand->last)
        keep_progress_from_results(context, &options->common);
    begin_batch(context, operand->first, operand->part.count, MAX(operand->total, 0));
}

void end_computing(tw_context *context, tw_status status, const array_options *options,
                   const number_file *operand) {
    if (operand->first)
        conclude_quietly(context, status);
    else
        conclude(context, status, &options->common);
    /* The time goes into writing and reading, and results in a file leave the terminal free. */
    if (!operand->last && options->common.output)
        begin_part(operand->first + operand->part.count, 0, MAX(operand->total, 0));
}

_Noreturn static void refuse_companion(number_file *companion, number_file *operand) {
    const int64_t count = numbers_total(operand);
    fail("%s has %" PRId64 " number%s and %s has %" PRId64 ": they must have as many",
         operand->part.source, count, count == 1 ? "" : "s", companion->part.source,
         numbers_total(companion));
}

number_file open_companion(const char *path, const array_options *options,
                           const number_file *operand) {
    const numbers_options reading = {.decimal_comma = options->reading.decimal_comma,
                                     .whole = operand->whole};
    return numbers_open(path, &reading);
}

void next_companion(number_file *companion, number_file *operand) {
    numbers_next(companion);
    if (companion->part.count != operand->part.count ||
        (companion->total >= 0 && operand->total >= 0 && companion->total != operand->total))
        refuse_companion(companion, operand);
}
