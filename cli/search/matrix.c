#include "search/matrix.h"

#include <sys/param.h>

#include "failure.h"
#include "formats/npy.h"
#include "formats/output.h"
#include "formats/table.h"
#include "library.h"

/* A block is a call of the library, which prepares the targets anew and decides whether the GPU is
 * worth starting. So it must not be small. */
enum { BLOCK_BYTES = 1 << 26 };

typedef struct {
    FILE *file;
    bool npy;
    const records *queries, *targets;
    int64_t limit;
    size_t cell_size;
    void *cells; /* of one block */
} matrix_writer;

static int64_t longest(const records *all) {
    int64_t most = 0;
    for (int64_t i = 0; i < all->count; i++)
        most = MAX(most, records_length(all, i));
    return most;
}

/* The fewest bytes that hold every distance that the lengths allow, and the mark of one above the
 * limit. */
static size_t narrowest_cell(const sides *both, const tw_edit_options *options) {
    const int64_t query = longest(queries_of(both));
    const int64_t target = options->mode == TW_EDIT_GLOBAL ? longest(targets_of(both)) : 0;
    const int64_t distance = MAX(query, target);
    const int64_t most = options->limit < distance ? options->limit + 1 : distance;
    _Static_assert(TW_MAX_LENGTH <= UINT32_MAX, "four bytes hold any distance");
    return most <= UINT8_MAX ? 1 : most <= UINT16_MAX ? 2 : 4;
}

static int64_t cell_at(const matrix_writer *writer, int64_t index) {
    return writer->cell_size == 1   ? ((const uint8_t *)writer->cells)[index]
           : writer->cell_size == 2 ? ((const uint16_t *)writer->cells)[index]
                                    : ((const uint32_t *)writer->cells)[index];
}

static void write_header(const matrix_writer *writer) {
    const int64_t columns = writer->targets->count;
    if (writer->npy) {
        const int64_t shape[] = {writer->queries->count, columns};
        npy_write_header(writer->file, (npy_type){.kind = 'u', .size = writer->cell_size}, 2,
                         shape);
        return;
    }
    fputs("query\t", writer->file);
    for (int64_t column = 0; column < columns; column++)
        table_name(writer->file, writer->targets, column, column + 1 < columns ? '\t' : '\n');
}

static void write_rows(const matrix_writer *writer, int64_t first, int64_t rows) {
    const int64_t columns = writer->targets->count;
    if (first == 0)
        write_header(writer);
    if (writer->npy) {
        fwrite(writer->cells, writer->cell_size, (size_t)(rows * columns), writer->file);
        return;
    }
    for (int64_t row = 0; row < rows && !ferror(writer->file); row++) {
        table_name(writer->file, writer->queries, first + row, '\t');
        for (int64_t column = 0; column < columns; column++) {
            const int64_t distance = cell_at(writer, row * columns + column);
            table_count(writer->file, distance > writer->limit ? TW_OVER_LIMIT : distance,
                        column + 1 < columns ? '\t' : '\n');
        }
    }
}

void write_matrix(tw_context *context, const matching_options *matching, const sides *both) {
    const char *path = matching->common.output;
    tw_edit_options options = matching->edit;
    options.symbols = both->symbols;
    matrix_writer writer = {.file = output_open(path),
                            .npy = is_named_npy(path),
                            .queries = queries_of(both),
                            .targets = targets_of(both),
                            .limit = options.limit,
                            .cell_size = narrowest_cell(both, &options)};
    const tw_strings queries = records_strings(writer.queries);
    const tw_strings targets = records_strings(writer.targets);
    const size_t row_size = (size_t)targets.count * writer.cell_size;
    const int64_t block_rows = MIN(queries.count, (int64_t)howmany(BLOCK_BYTES, row_size));
    writer.cells = resize(NULL, (size_t)block_rows, row_size);

    for (int64_t first = 0; first < queries.count && !ferror(writer.file); first += block_rows) {
        const tw_strings block = {queries.symbols, queries.offsets + first,
                                  MIN(block_rows, queries.count - first)};
        begin_part(first, block.count, queries.count);
        tw_set_work_ahead(context, (double)(queries.count - first) / (double)block.count - 1);
        const tw_status status = tw_edit_matrix(context, TW_MEMORY_HOST, &block, &targets, &options,
                                                writer.cell_size, writer.cells);
        if (status == TW_OK)
            write_rows(&writer, first, block.count);
        conclude(context, status, &matching->common);
    }
    output_close(writer.file, path);
    free(writer.cells);
}
