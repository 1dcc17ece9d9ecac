#include "search/hits.h"

#include "formats/paf.h"
#include "formats/table.h"
#include "search/finding.h"

typedef struct {
    tw_search_options options;
    const share *part;
    bool header_due; /* it waits for the first hit, so that a refused search writes nothing */
} hit_writer;

static void write_header(hit_writer *writer) {
    if (writer->header_due)
        fprintf(writer->part->output, "query\ttarget\tdistance%s%s\n",
                writer->options.starts ? "\tstrand\tstart\tend" : "",
                writer->options.cigars ? "\tcigar" : "");
    writer->header_due = false;
}

static void write_row(void *user, const hit *found) {
    hit_writer *writer = user;
    FILE *table = writer->part->output;
    const char before_cigar = writer->options.cigars ? '\t' : '\n';
    write_header(writer);
    table_name(table, queries_of(writer->part->both), found->query, '\t');
    table_name(table, targets_of(writer->part->both), found->target, '\t');
    if (writer->options.starts) {
        table_count(table, found->distance, '\t');
        table_text(table, found->reversed ? "-" : "+", 1, '\t');
        table_count(table, found->start, '\t');
        table_count(table, found->end, before_cigar);
    } else {
        table_count(table, found->distance, before_cigar);
    }
    if (writer->options.cigars)
        table_cigar(table, found->cigars, found->cigar, '\n');
}

static void write_paf(void *user, const hit *found) {
    const share *part = ((const hit_writer *)user)->part;
    paf_write(part->output, queries_of(part->both), targets_of(part->both), found);
}

static tw_search_options options_of(const search_arguments *arguments, tw_symbols symbols) {
    const tw_edit_options *edit = &arguments->matching.edit;
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = edit->mode;
    options.symbols = symbols;
    options.limit = edit->limit;
    options.swaps = edit->swaps;
    options.iupac = edit->iupac;
    options.least_similarity = arguments->least_similarity;
    options.top = arguments->top;
    options.best = arguments->best;
    options.both_strands = arguments->both_strands;
    options.starts = edit->mode != TW_EDIT_GLOBAL || arguments->both_strands;
    options.cigars = arguments->matching.cigar || arguments->paf;
    return options;
}

static void write_share(const share *part, const void *user) {
    const search_arguments *arguments = user;
    hit_writer writer = {options_of(arguments, part->both->symbols), part,
                         .header_due = part->opening && !arguments->paf};
    find_hits(part, &writer.options, arguments->paf ? write_paf : write_row, &writer);
    write_header(&writer);
}

void write_hits(tw_context *context, const search_arguments *arguments) {
    const side_needs needs = {.both_strands = arguments->both_strands, .named = arguments->paf};
    sides both = open_sides(&arguments->matching, needs);
    work_in_shares(context, &both, INT64_MAX, write_share, arguments);
    free_sides(&both);
}
