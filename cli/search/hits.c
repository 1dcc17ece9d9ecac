#include "search/hits.h"

#include "edit/shares.h"
#include "formats/paf.h"
#include "formats/table.h"
#include "library.h"

typedef struct {
    tw_search_options options;
    const share *part;
    int64_t skipped; /* the queries of the batch that the library's indices do not count */
    bool paf;
    bool header_due; /* it waits for the first hit, so that a refused search writes nothing */
} hit_writer;

static void write_header(hit_writer *writer) {
    if (writer->header_due)
        fprintf(writer->part->output, "query\ttarget\tdistance%s%s\n",
                writer->options.starts ? "\tstrand\tstart\tend" : "",
                writer->options.cigars ? "\tcigar" : "");
    writer->header_due = false;
}

static void write_row(const hit_writer *writer, int64_t query, const tw_hits *hits, int64_t i) {
    FILE *table = writer->part->output;
    const char before_cigar = writer->options.cigars ? '\t' : '\n';
    table_name(table, queries_of(writer->part->both), query, '\t');
    table_name(table, targets_of(writer->part->both), hits->targets[i], '\t');
    if (writer->options.starts) {
        table_count(table, hits->distances[i], '\t');
        table_text(table, hits->reversed[i] ? "-" : "+", 1, '\t');
        table_count(table, hits->starts[i], '\t');
        table_count(table, hits->ends[i], before_cigar);
    } else {
        table_count(table, hits->distances[i], before_cigar);
    }
    if (writer->options.cigars)
        table_cigar(table, &hits->cigars, i, '\n');
}

static int write_block(void *user, const tw_hits *hits) {
    hit_writer *writer = user;
    const share *part = writer->part;
    write_header(writer);
    for (int64_t i = 0; i < hits->count; i++) {
        const int64_t query = writer->skipped + hits->queries[i];
        if (writer->paf)
            paf_write(part->output, queries_of(part->both), query, targets_of(part->both), hits, i);
        else
            write_row(writer, query, hits, i);
    }
    return 0;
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
    const bool itself = part->both->count == 1;
    hit_writer writer = {options_of(arguments, part->both->symbols), part, itself ? 0 : part->first,
                         arguments->paf, part->opening && !arguments->paf};
    writer.options.first_query = itself ? part->first : 0;
    writer.options.query_count = part->queries.count;
    const tw_strings targets = records_strings(targets_of(part->both));
    conclude(part->context,
             tw_search(part->context, TW_MEMORY_HOST, itself ? &targets : &part->queries,
                       itself ? NULL : &targets, &writer.options, write_block, &writer),
             &part->both->options->common);
    write_header(&writer);
}

void write_hits(tw_context *context, const search_arguments *arguments) {
    const side_needs needs = {.both_strands = arguments->both_strands, .named = arguments->paf};
    sides both = open_sides(&arguments->matching, needs);
    work_in_shares(context, &both, INT64_MAX, write_share, arguments);
    free_sides(&both);
}
