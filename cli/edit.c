/* truewarp edit */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "edit/sides.h"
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

/* Two files of as many lines, blank ones at the end aside, may be columns of one table in which a
 * blank is an empty cell. Skipping blanks that face text would then pair the wrong rows. */
static void refuse_facing_blanks(const records files[2]) {
    int64_t rows = files[files[1].last_record_line > files[0].last_record_line].last_record_line;
    if (files[0].lines < rows || files[1].lines < rows)
        return;
    for (size_t at = 0;; at += sizeof(int64_t)) {
        int64_t next[2] = {INT64_MAX, INT64_MAX};
        for (int side = 0; side < 2; side++)
            if (at < files[side].skipped_lines.size)
                memcpy(&next[side], files[side].skipped_lines.data + at, sizeof *next);
        int blank = next[1] < next[0];
        if (next[blank] > rows)
            return;
        if (next[0] != next[1])
            fail("%s, line %" PRId64 ": blank, but that line of %s is not; use --keep-empty if it "
                 "is an empty string, or else remove it",
                 files[blank].source, next[blank], files[!blank].source);
    }
}

static void check_pairing(const records files[2]) {
    refuse_facing_blanks(files);
    if (files[1].count != files[0].count && files[1].count != 1)
        fail("%s has %" PRId64 " record%s and %s has %" PRId64
             ": the second file needs as many as the first, or one%s",
             files[0].source, files[0].count, files[0].count == 1 ? "" : "s", files[1].source,
             files[1].count,
             files[0].skipped_lines.size || files[1].skipped_lines.size
                 ? " (blank lines were skipped; see --keep-empty)"
                 : "");
}

/* `cigars` is NULL if there are none. */
static void write_results(const char *path, const sides *both, const tw_edit_results *results,
                          const tw_strings *cigars) {
    const char before_cigar = cigars ? '\t' : '\n';
    FILE *table = output_open(path);
    fprintf(table, "query\ttarget\tdistance%s%s\n", results->ends ? "\tstart\tend" : "",
            cigars ? "\tcigar" : "");
    for (int64_t i = 0; i < queries_of(both)->count; i++) {
        table_name(table, queries_of(both), i, '\t');
        table_name(table, targets_of(both), targets_of(both)->count == 1 ? 0 : i, '\t');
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
    output_close(table, path);
}

int edit_command(int argc, char **argv) {
    matching_options options = {0};
    const struct argp parser = {NULL, parse, "A B", help, matching_parsers, NULL, NULL};
    if (argp_parse(&parser, argc, argv, 0, NULL, &options))
        return EXIT_FAILURE;
    tw_context *context = open_context(&options.common);
    force_variant(context, "edit", options.variant);

    output_check(options.common.output);
    sides both = read_sides(&options, false);
    check_pairing(both.side);
    options.edit.symbols = both.symbols;

    const tw_strings queries = records_strings(queries_of(&both));
    const tw_strings targets = records_strings(targets_of(&both));
    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    results.distances = resize(NULL, (size_t)queries.count, sizeof(int64_t));
    if (options.edit.mode != TW_EDIT_GLOBAL) {
        results.starts = resize(NULL, (size_t)queries.count, sizeof(int64_t));
        results.ends = resize(NULL, (size_t)queries.count, sizeof(int64_t));
    }
    tw_strings cigars;
    const tw_status status = options.cigar ? tw_align(context, TW_MEMORY_HOST, &queries, &targets,
                                                      &options.edit, &results, &cigars)
                                           : tw_edit_batch(context, TW_MEMORY_HOST, &queries,
                                                           &targets, &options.edit, &results);
    conclude(context, status, &options.common);
    write_results(options.common.output, &both, &results, options.cigar ? &cigars : NULL);

    free(results.distances);
    free(results.starts);
    free(results.ends);
    free_sides(&both);
    tw_destroy(context);
    return EXIT_SUCCESS;
}
