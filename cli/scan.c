/* truewarp scan */
#include <inttypes.h>

#include "commands.h"
#include "failure.h"
#include "library.h"
#include "segments.h"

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
static bool has_wrapped(tw_type type, tw_value before, tw_value sum) {
    switch (type) {
    case TW_INT32:
        return __builtin_sub_overflow(sum.int32, before.int32, &sum.int32);
    case TW_UINT32:
        return sum.uint32 < before.uint32;
    case TW_INT64:
        return __builtin_sub_overflow(sum.int64, before.int64, &sum.int64);
    default:
        return sum.uint64 < before.uint64;
    }
}

/* `latest` is the sum before the part, and becomes its last. Returns whether it has warned. */
static bool warn_of_wrapping(const number_file *sums, tw_segments segments, tw_value *latest) {
    const numbers part = sums->part;
    const bool narrow = facts_of(part.type)->size == sizeof(uint32_t);
    const int64_t *next_start = segments.offsets ? segments.offsets + 1 : &part.count;
    tw_value sum = *latest;
    for (int64_t i = 0; i < part.count; i++) {
        const tw_value before = sum;
        sum.uint64 =
            narrow ? ((const uint32_t *)part.values)[i] : ((const uint64_t *)part.values)[i];
        if (i == *next_start) {
            next_start++;
        } else if (has_wrapped(part.type, before, sum)) {
            warn_user("the sum at index %" PRId64
                      " is the first that wraps around in %s; see --type",
                      sums->first + i, facts_of(part.type)->name);
            return true;
        }
    }
    *latest = sum;
    return false;
}

int scan_command(int argc, char **argv) {
    scan_arguments arguments = {.scan = TW_SCAN_OPTIONS_INIT};
    const struct argp parser = {option_table, parse, NULL, help, array_parsers, NULL, NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    const array_options *options = &arguments.array;
    tw_scan_options *scan = &arguments.scan;
    tw_context *context = open_array_context(options, "scan");
    number_file operand = open_operand(options, false);
    segment_file segments = open_segments(arguments.segments, options);
    const numbers *part = &operand.part;
    number_writer writer = {options->common.output, part->type, .total = operand.total};
    bool may_wrap = scan->op == TW_SCAN_SUM && !is_float(part->type);
    tw_value latest_sum = {0};
    tw_scan_carry carry = TW_SCAN_CARRY_INIT;
    scan->carry = &carry;

    while (numbers_next(&operand)) {
        scan->segments = next_segments(&segments, &operand);
        begin_computing(context, options, &operand);
        const tw_status status = tw_scan(context, TW_MEMORY_HOST, part->type, part->count,
                                         part->values, part->values, scan);
        end_computing(context, status, options, &operand);
        may_wrap = may_wrap && !warn_of_wrapping(&operand, scan->segments, &latest_sum);
        write_numbers(&writer, part->values, part->count);
    }
    close_numbers(&writer);

    close_segments(&segments);
    numbers_close(&operand);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
