#include "edit/matching.h"

enum { STRINGS = 0x200, MODE, CIGAR, SWAPS, IUPAC, FORMAT, KEEP_EMPTY, VARIANT };

static const struct argp_option option_table[] = {
    {"strings", STRINGS, NULL, 0, "the operands are the strings themselves, not files", 0},
    {"mode", MODE, "MODE", 0,
     "global (the default): all of the target; prefix: its best prefix; infix: its best substring",
     0},
    {"max-distance", 'k', "MAX", 0, "the largest distance of interest; a low one saves time", 0},
    {"cigar", CIGAR, NULL, 0, "add the alignment, as a CIGAR of =, X, I and D", 0},
    {"swaps", SWAPS, NULL, 0, "count a swap of two neighbours as one edit", 0},
    {"iupac", IUPAC, NULL, 0, "IUPAC nucleotide codes match if they share a base", 0},
    {"ignore-case", 'i', NULL, 0, "compare text without regard to case", 0},
    {"format", FORMAT, "FORMAT", 0, "of the input: auto (the default), fasta, fastq or lines", 0},
    {"keep-empty", KEEP_EMPTY, NULL, 0, "take a blank line as a string, rather than skip it", 0},
    {"variant", VARIANT, "NAME", 0, VARIANT_HELP, 0},
    {0}};

void refuse_swaps(struct argp_state *state, const matching_options *options, const char *option) {
    if (options->edit.swaps)
        argp_error(state, "%s cannot go with --swaps: a CIGAR has no way to write a swap", option);
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    matching_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->common;
        options->edit = (tw_edit_options)TW_EDIT_OPTIONS_INIT;
        return 0;
    case STRINGS:
        options->literal = true;
        return 0;
    case MODE:
        options->edit.mode =
            (tw_edit_mode)parse_choice(state, "--mode", argument, "global|prefix|infix");
        return 0;
    case 'k':
        options->edit.limit = parse_integer(state, "-k", argument, 0, INT64_MAX);
        return 0;
    case CIGAR:
        options->cigar = true;
        return 0;
    case SWAPS:
        options->edit.swaps = true;
        return 0;
    case IUPAC:
        options->edit.iupac = true;
        return 0;
    case 'i':
        options->ignore_case = true;
        return 0;
    case FORMAT:
        options->reading.format =
            (strings_format)parse_choice(state, "--format", argument, STRINGS_FORMATS);
        return 0;
    case KEEP_EMPTY:
        options->reading.keep_empty = true;
        return 0;
    case VARIANT:
        options->variant = argument;
        return 0;
    case ARGP_KEY_ARG:
        if (options->operand_count < 2)
            options->operands[options->operand_count] = argument;
        options->operand_count++;
        return 0;
    case ARGP_KEY_END:
        if (options->cigar)
            refuse_swaps(state, options, "--cigar");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = option_table, .parser = parse, .children = common_parsers};

const struct argp_child matching_parsers[] = {{&parser, 0, NULL, 0}, {0}};
