#include "search/arguments.h"

#include <stdlib.h>

#include "formats/decimal.h"
#include "formats/npy.h"
#include "formats/paths.h"
#include "formats/pattern.h"

enum { MIN_SIMILARITY = 0x300, TOP, BEST, BOTH_STRANDS, PAF, MATRIX };

static const struct argp_option option_table[] = {
    {"min-similarity", MIN_SIMILARITY, "S", 0,
     "keep hits whose 1 - distance / length is at least S, from 0 to 1", 0},
    {"top", TOP, "N", 0, "keep each query's N nearest hits", 0},
    {"best", BEST, NULL, 0, "keep the hits that tie for a query's lowest distance", 0},
    {"both-strands", BOTH_STRANDS, NULL, 0, "also try each query's reverse complement", 0},
    {"paf", PAF, NULL, 0, "write the hits and their alignments as PAF", 0},
    {"matrix", MATRIX, NULL, 0,
     "write every distance, with a row for each query; as an array if -o ends in .npy", 0},
    {0}};

static const char help[] =
    "The targets that are near each query by Levenshtein distance. Without TARGETS, the queries "
    "are compared with each other.\v" STRINGS_HELP
    "Columns: query, target, distance; in prefix and infix mode, or with --both-strands, also the "
    "strand and the start and end in the target, 0-based and half-open; then the CIGAR, if asked "
    "for. In infix mode each end is a hit of its own, so give -k, --min-similarity, --top or "
    "--best.";

static double parse_similarity(struct argp_state *state, const char *text) {
    double similarity = 0;
    if (!parse_decimal(text, &similarity) || !(similarity >= 0 && similarity <= 1))
        argp_error(state, "--min-similarity takes a number from 0 to 1, not '%s'", text);
    return similarity;
}

static void check_matrix(struct argp_state *state, const search_arguments *arguments) {
    const struct {
        const char *name;
        bool given;
    } of_hits[] = {{"--min-similarity", arguments->has_least_similarity},
                   {"--top", arguments->top > 0},
                   {"--best", arguments->best},
                   {"--both-strands", arguments->both_strands},
                   {"--cigar", arguments->matching.cigar},
                   {"--paf", arguments->paf}};
    for (size_t i = 0; i < sizeof of_hits / sizeof *of_hits; i++)
        if (of_hits[i].given)
            argp_error(state, "%s cannot go with --matrix, which is one distance for every pair",
                       of_hits[i].name);
}

static void check_together(struct argp_state *state, const search_arguments *arguments) {
    const matching_options *matching = &arguments->matching;
    if (matching->literal && matching->operand_count != 2)
        argp_error(state, "give two strings, the query and the target");
    if (matching->operand_count < 1 || matching->operand_count > 2)
        argp_error(state, "give a file of queries, and at most one file of targets");
    if (arguments->matrix)
        check_matrix(state, arguments);
    if (arguments->paf)
        refuse_swaps(state, matching, "--paf");

    const char *output = matching->common.output;
    if (!arguments->matrix || !is_named_npy(output))
        check_file_ending(state, output, "-o writes text, or with --matrix a .npy");
    if (output && !arguments->paf && matches(output, "\\.paf(\\.gz)?$"))
        argp_error(state, "-o writes a table, so the file cannot be named %s; add --paf", output);
    const named_path files[] = {
        {"-o", output}, {"QUERIES", matching->operands[0]}, {"TARGETS", matching->operands[1]}};
    check_files(state, files, 1, matching->literal ? 1 : 3);
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    search_arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->matching;
        return 0;
    case MIN_SIMILARITY:
        arguments->has_least_similarity = true;
        arguments->least_similarity = parse_similarity(state, argument);
        return 0;
    case TOP:
        arguments->top = parse_integer(state, "--top", argument, 1, INT64_MAX);
        return 0;
    case BEST:
        arguments->best = true;
        return 0;
    case BOTH_STRANDS:
        arguments->both_strands = true;
        return 0;
    case PAF:
        arguments->paf = true;
        return 0;
    case MATRIX:
        arguments->matrix = true;
        return 0;
    case ARGP_KEY_END:
        check_together(state, arguments);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

search_arguments parse_search_arguments(int argc, char **argv) {
    search_arguments arguments = {0};
    const struct argp parser = {option_table, parse, "QUERIES [TARGETS]", help, matching_parsers,
                                NULL,         NULL};
    parse_arguments(&parser, argc, argv, &arguments);
    return arguments;
}
