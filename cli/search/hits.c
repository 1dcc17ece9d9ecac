#include "search/hits.h"

#include <errno.h>

#include "formats/output.h"
#include "formats/paf.h"
#include "formats/table.h"
#include "library.h"

typedef struct {
    FILE *file;
    const records *queries, *targets;
    bool paf, positions, cigars;
    bool header_due; /* it waits for the first hit, so that a refused search writes nothing */
    int write_error; /* errno, which the library may change before it returns */
} hit_writer;

static void write_header(hit_writer *writer) {
    if (writer->header_due)
        fprintf(writer->file, "query\ttarget\tdistance%s%s\n",
                writer->positions ? "\tstrand\tstart\tend" : "", writer->cigars ? "\tcigar" : "");
    writer->header_due = false;
}

static void write_row(const hit_writer *writer, const tw_hits *hits, int64_t i) {
    FILE *table = writer->file;
    const char before_cigar = writer->cigars ? '\t' : '\n';
    table_name(table, writer->queries, hits->queries[i], '\t');
    table_name(table, writer->targets, hits->targets[i], '\t');
    if (writer->positions) {
        table_count(table, hits->distances[i], '\t');
        table_text(table, hits->reversed[i] ? "-" : "+", 1, '\t');
        table_count(table, hits->starts[i], '\t');
        table_count(table, hits->ends[i], before_cigar);
    } else {
        table_count(table, hits->distances[i], before_cigar);
    }
    if (writer->cigars)
        table_cigar(table, &hits->cigars, i, '\n');
}

static int write_block(void *user, const tw_hits *hits) {
    hit_writer *writer = user;
    write_header(writer);
    for (int64_t i = 0; i < hits->count && !ferror_unlocked(writer->file); i++) {
        if (writer->paf)
            paf_write(writer->file, writer->queries, writer->targets, hits, i);
        else
            write_row(writer, hits, i);
    }
    writer->write_error = errno;
    return ferror(writer->file);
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

void write_hits(tw_context *context, const search_arguments *arguments, const sides *both) {
    const common_options *common = &arguments->matching.common;
    const tw_search_options options = options_of(arguments, both->symbols);
    for (int side = 0; arguments->paf && side < both->count; side++)
        paf_check_names(&both->side[side]);

    hit_writer writer = {.file = output_open(common->output),
                         .queries = queries_of(both),
                         .targets = targets_of(both),
                         .paf = arguments->paf,
                         .positions = options.starts,
                         .cigars = options.cigars,
                         .header_due = !arguments->paf};
    const tw_strings queries = records_strings(writer.queries);
    const tw_strings targets = records_strings(writer.targets);
    const tw_status status =
        tw_search(context, TW_MEMORY_HOST, &queries, both->count == 2 ? &targets : NULL, &options,
                  write_block, &writer);
    if (ferror(writer.file)) {
        erase_progress();
        errno = writer.write_error;
    } else {
        conclude(context, status, common);
        write_header(&writer);
    }
    output_close(writer.file, common->output);
}
