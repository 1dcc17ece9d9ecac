/* truewarp edit */
#include <string.h>

#include "commands.h"
#include "edit/shares.h"
#include "failure.h"
#include "formats/output.h"
#include "formats/paths.h"
#include "formats/table.h"
#include "library.h"

static const char help[] =
    "The Levenshtein distance of record i of A to record i of B, or to B's only "
    "record.\v" STRINGS_HELP
    "Columns: query, target, distance; in prefix and infix mode also the start and end in the "
    "target, 0-based and half-open; then the CIGAR, if asked for. A pair above -k has NA.";

static error_t parse(int key, char *argument, struct argp_state *state) {
    (void)argument;
    matching_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = options;
        return 0;
    case ARGP_KEY_END:
        if (options->operand_count != 2)
            argp_error(state, "give two %s, A and B", options->literal ? "strings" : "files");
        else if (!options->literal && !strcmp(options->operands[0], "-") &&
                 !strcmp(options->operands[1], "-"))
            argp_error(state, "only one of A and B can be standard input");
        for (int side = 0; side < 2 && !options->literal; side++)
            check_rereadable(state, options->operands[side]);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* `cigars` is NULL if there are none. */
static void write_results(const share *part, const tw_edit_results *results,
                          const tw_strings *cigars) {
    const char before_cigar = cigars ? '\t' : '\n';
    const sides *both = part->both;
    FILE *table = part->output;
    if (part->opening)
        fprintf(table, "query\ttarget\tdistance%s%s\n", results->ends ? "\tstart\tend" : "",
                cigars ? "\tcigar" : "");
    for (int64_t i = 0; i < part->queries.count; i++) {
        table_name(table, queries_of(both), part->first + i, '\t');
        table_name(table, targets_of(both), both->holds_targets ? 0 : part->first + i, '\t');
        if (results->ends) {
            table_count(table, results->distances[i], '\t');
            table_count(table, results->starts[i], '\t');
            table_count(table, results->ends[i], before_cigar);
        } else {
            table_count(table, results->distances[i], before_cigar);
        }
        if (cigars && results->distances[i] == TW_OVER_LIMIT)
            fputs("NA\n", table);
        else if (cigars)
            table_cigar(table, cigars, i, '\n');
    }
}

static void compare(const share *part, const void *unused) {
    (void)unused;
    const matching_options *options = part->both->options;
    tw_edit_options edit = options->edit;
    edit.symbols = part->both->symbols;
    const tw_strings *queries = &part->queries;
    tw_strings targets = records_strings(targets_of(part->both));
    if (!part->both->holds_targets)
        targets = (tw_strings){targets.symbols, targets.offsets + part->first, queries->count};

    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    results.distances = resize(NULL, (size_t)queries->count, sizeof(int64_t));
    if (edit.mode != TW_EDIT_GLOBAL) {
        results.starts = resize(NULL, (size_t)queries->count, sizeof(int64_t));
        results.ends = resize(NULL, (size_t)queries->count, sizeof(int64_t));
    }
    tw_context *context = part->context;
    tw_strings cigars;
    const tw_status status =
        options->cigar
            ? tw_align(context, TW_MEMORY_HOST, queries, &targets, &edit, &results, &cigars)
            : tw_edit_batch(context, TW_MEMORY_HOST, queries, &targets, &edit, &results);
    conclude(context, status, &options->common);
    write_results(part, &results, options->cigar ? &cigars : NULL);
    free(results.distances);
    free(results.starts);
    free(results.ends);
}

int edit_command(int argc, char **argv) {
    matching_options options = {0};
    const struct argp parser = {NULL, parse, "A B", help, matching_parsers, NULL, NULL};
    parse_arguments(&parser, argc, argv, &options);
    tw_context *context = open_context(&options.common);
    force_variant(context, "edit", options.variant);

    output_check(options.common.output);
    side_needs needs = {.paired = true};
    for (int side = 0; side < 2 && !options.literal; side++)
        needs.whole |= output_overwrites(options.common.output, options.operands[side]);
    sides both = open_sides(&options, needs);
    work_in_shares(context, &both, INT64_MAX, compare, NULL);

    free_sides(&both);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
