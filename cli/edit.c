/* truewarp edit */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "failure.h"
#include "formats/output.h"
#include "formats/strings.h"
#include "formats/table.h"
#include "library.h"

typedef struct {
    common_options common;
    strings_options reading;
    tw_edit_options edit;
    const char *variant;
    bool literal;
    const char *operands[2];
} edit_arguments;

enum { STRINGS = 0x200, MODE, FORMAT, KEEP_EMPTY, VARIANT };

static const struct argp_option option_table[] = {
    {"strings", STRINGS, NULL, 0, "A and B are the strings themselves", 0},
    {"mode", MODE, "MODE", 0,
     "global (the default): all of the target; prefix: its best prefix; infix: its best substring",
     0},
    {"max-distance", 'k', "MAX", 0, "print NA for distances above MAX; a low one saves time", 0},
    {"format", FORMAT, "FORMAT", 0, "auto (the default), fasta, fastq or lines", 0},
    {"keep-empty", KEEP_EMPTY, NULL, 0, "take a blank line as a string, rather than skip it", 0},
    {"variant", VARIANT, "NAME", 0, VARIANT_HELP, 0},
    {0}};

static const char help[] =
    "The Levenshtein distance of record i of A to record i of B, or to B's only record.\v"
    "Files are FASTA, FASTQ or one string a line, gzipped or not; - is standard input. Text is "
    "compared "
    "by code point, and sequences without regard to case.\n\n"
    "Columns: query, target, distance; in prefix and infix mode also the start and end in the "
    "target, "
    "0-based and half-open.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    edit_arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->common;
        return 0;
    case STRINGS:
        arguments->literal = true;
        return 0;
    case MODE:
        arguments->edit.mode =
            (tw_edit_mode)parse_choice(state, "--mode", argument, "global|prefix|infix");
        return 0;
    case 'k':
        arguments->edit.limit = parse_integer(state, "-k", argument, 0, INT64_MAX);
        return 0;
    case FORMAT:
        arguments->reading.format =
            (strings_format)parse_choice(state, "--format", argument, STRINGS_FORMATS);
        return 0;
    case KEEP_EMPTY:
        arguments->reading.keep_empty = true;
        return 0;
    case VARIANT:
        arguments->variant = argument;
        return 0;
    case ARGP_KEY_ARG:
        if (state->arg_num < 2)
            arguments->operands[state->arg_num] = argument;
        return 0;
    case ARGP_KEY_END:
        if (state->arg_num != 2)
            argp_error(state, "give two %s, A and B", arguments->literal ? "strings" : "files");
        if (!arguments->literal && !strcmp(arguments->operands[0], "-") &&
            !strcmp(arguments->operands[1], "-"))
            argp_error(state, "only one of A and B can be standard input");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static records read_operand(const edit_arguments *arguments, int side) {
    const char *operand = arguments->operands[side];
    if (!arguments->literal)
        return read_strings(operand, &arguments->reading);
    records one = records_create(side ? "the second string" : "the first string");
    if (!records_add_text(&one, operand, strlen(operand)))
        fail("%s is not valid UTF-8", one.source);
    return one;
}

/* Two files of as many lines, blank ones at the end aside, may be columns of one table in which a
 * blank is an empty cell. Skipping blanks that face text would then pair the wrong rows. */
static void refuse_facing_blanks(const records sides[2]) {
    int64_t rows = sides[sides[1].last_record_line > sides[0].last_record_line].last_record_line;
    if (sides[0].lines < rows || sides[1].lines < rows)
        return;
    for (size_t at = 0;; at += sizeof(int64_t)) {
        int64_t next[2] = {INT64_MAX, INT64_MAX};
        for (int side = 0; side < 2; side++)
            if (at < sides[side].skipped_lines.size)
                memcpy(&next[side], sides[side].skipped_lines.data + at, sizeof *next);
        int blank = next[1] < next[0];
        if (next[blank] > rows)
            return;
        if (next[0] != next[1])
            fail("%s, line %" PRId64 ": blank, but that line of %s is not; use --keep-empty if it "
                 "is an empty string, or else remove it",
                 sides[blank].source, next[blank], sides[!blank].source);
    }
}

static void check_pairing(const records sides[2]) {
    refuse_facing_blanks(sides);
    if (sides[1].count != sides[0].count && sides[1].count != 1)
        fail("%s has %" PRId64 " record%s and %s has %" PRId64
             ": the second file needs as many as the first, or one%s",
             sides[0].source, sides[0].count, sides[0].count == 1 ? "" : "s", sides[1].source,
             sides[1].count,
             sides[0].skipped_lines.size || sides[1].skipped_lines.size
                 ? " (blank lines were skipped; see --keep-empty)"
                 : "");
}

/* Brings both sides to one kind of symbol, and returns it. */
static tw_symbols unify(records sides[2]) {
    bool wide = sides[0].beyond_ascii || sides[1].beyond_ascii;
    for (int side = 0; side < 2; side++) {
        if (sides[0].sequences || sides[1].sequences)
            records_fold_case(&sides[side]);
        if (wide)
            records_widen(&sides[side]);
    }
    return wide ? TW_SYMBOLS_UINT32 : TW_SYMBOLS_BYTES;
}

static void write_results(const char *path, const records sides[2],
                          const tw_edit_results *results) {
    FILE *table = output_open(path);
    fputs(results->ends ? "query\ttarget\tdistance\tstart\tend\n" : "query\ttarget\tdistance\n",
          table);
    for (int64_t i = 0; i < sides[0].count; i++) {
        for (int side = 0; side < 2; side++) {
            size_t length;
            const char *name = records_name(&sides[side], sides[side].count == 1 ? 0 : i, &length);
            table_text(table, name, length, '\t');
        }
        table_count(table, results->distances[i], results->ends ? '\t' : '\n');
        if (results->ends) {
            table_count(table, results->starts[i], '\t');
            table_count(table, results->ends[i], '\n');
        }
    }
    output_close(table, path);
}

int edit_command(int argc, char **argv) {
    edit_arguments arguments = {.edit = TW_EDIT_OPTIONS_INIT};
    const struct argp parser = {option_table, parse, "A B", help, common_parsers, NULL, NULL};
    if (argp_parse(&parser, argc, argv, 0, NULL, &arguments))
        return EXIT_FAILURE;
    tw_context *context = open_context(&arguments.common);
    force_variant(context, "edit", arguments.variant);

    output_check(arguments.common.output);
    records sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = read_operand(&arguments, side);
    check_pairing(sides);
    arguments.edit.symbols = unify(sides);

    size_t count = (size_t)sides[0].count;
    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    results.distances = resize(NULL, count, sizeof(int64_t));
    if (arguments.edit.mode != TW_EDIT_GLOBAL) {
        results.starts = resize(NULL, count, sizeof(int64_t));
        results.ends = resize(NULL, count, sizeof(int64_t));
    }
    tw_strings queries = records_strings(&sides[0]);
    tw_strings targets = records_strings(&sides[1]);
    conclude(context,
             tw_edit_batch(context, TW_MEMORY_HOST, &queries, &targets, &arguments.edit, &results),
             &arguments.common);
    write_results(arguments.common.output, sides, &results);

    free(results.distances);
    free(results.starts);
    free(results.ends);
    records_free(&sides[0]);
    records_free(&sides[1]);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
