#include "search/matrix.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "edit/shares.h"
#include "failure.h"
#include "formats/npy.h"
#include "formats/table.h"
#include "library.h"

/* A block is a call of the library, which prepares the targets anew and decides whether the GPU is
 * worth starting. So it must not be small. */
enum { BLOCK_BYTES = 1 << 26 };

typedef struct {
    int64_t count, longest;
} extent;

typedef struct {
    bool npy;
    extent queries; /* of all for an array, whose header needs them, and else of the first batch */
    int64_t longest_target;
} matrix_shape;

static int64_t longest(const tw_strings *all) {
    int64_t most = 0;
    for (int64_t i = 0; i < all->count; i++)
        most = MAX(most, all->offsets[i + 1] - all->offsets[i]);
    return most;
}

/* Reads the queries once more, for what the header of an array says. */
static extent survey_queries(const matching_options *matching) {
    strings_options reading = matching->reading;
    reading.quiet = true;
    strings_file file = strings_open(matching->operands[0], &reading);
    int64_t most = 0;
    for (;; strings_read(&file)) {
        if (file.batch.beyond_ascii)
            records_widen(&file.batch);
        const tw_strings batch = records_strings(&file.batch);
        most = MAX(most, longest(&batch));
        records_clear(&file.batch);
        if (!file.more)
            break;
    }
    records_free(&file.batch);
    return (extent){records_seen(&file.batch), most};
}

static bool is_stream(const char *path) {
    struct stat facts;
    return !strcmp(path, "-") || stat(path, &facts) || !S_ISREG(facts.st_mode);
}

/* The fewest bytes that hold every distance that the lengths allow, and the mark of one above the
 * limit. */
static size_t narrowest_cell(int64_t query, int64_t target, const tw_edit_options *options) {
    const int64_t distance = MAX(query, options->mode == TW_EDIT_GLOBAL ? target : 0);
    const int64_t most = options->limit < distance ? options->limit + 1 : distance;
    _Static_assert(TW_MAX_LENGTH <= UINT32_MAX, "four bytes hold any distance");
    return most <= UINT8_MAX ? 1 : most <= UINT16_MAX ? 2 : 4;
}

static int64_t cell_at(const void *cells, size_t cell_size, int64_t index) {
    return cell_size == 1   ? ((const uint8_t *)cells)[index]
           : cell_size == 2 ? ((const uint16_t *)cells)[index]
                            : ((const uint32_t *)cells)[index];
}

static void write_table(const share *part, const void *cells, size_t cell_size) {
    FILE *table = part->output;
    const records *targets = targets_of(part->both);
    const int64_t columns = targets->count;
    const int64_t limit = part->both->options->edit.limit;
    if (part->opening) {
        fputs("query\t", table);
        for (int64_t column = 0; column < columns; column++)
            table_name(table, targets, column, column + 1 < columns ? '\t' : '\n');
    }
    for (int64_t row = 0; row < part->queries.count; row++) {
        table_name(table, queries_of(part->both), part->first + row, '\t');
        for (int64_t column = 0; column < columns; column++) {
            const int64_t distance = cell_at(cells, cell_size, row * columns + column);
            table_count(table, distance > limit ? TW_OVER_LIMIT : distance,
                        column + 1 < columns ? '\t' : '\n');
        }
    }
}

static void write_array(const share *part, const void *cells, size_t cell_size, int64_t rows) {
    const int64_t columns = targets_of(part->both)->count;
    if (part->opening)
        npy_write_header(part->output, (npy_type){.kind = 'u', .size = cell_size}, 2,
                         (int64_t[]){rows, columns});
    fwrite(cells, cell_size, (size_t)(part->queries.count * columns), part->output);
}

static void write_block(const share *part, const void *user) {
    const matrix_shape *shape = user;
    const matching_options *matching = part->both->options;
    tw_edit_options options = matching->edit;
    options.symbols = part->both->symbols;
    const size_t cell_size =
        narrowest_cell(shape->npy ? shape->queries.longest : longest(&part->queries),
                       shape->longest_target, &options);
    const tw_strings targets = records_strings(targets_of(part->both));
    void *cells = resize(NULL, (size_t)(part->queries.count * targets.count), cell_size);
    const tw_status status = tw_edit_matrix(part->context, TW_MEMORY_HOST, &part->queries, &targets,
                                            &options, cell_size, cells);
    if (status == TW_OK && shape->npy)
        write_array(part, cells, cell_size, shape->queries.count);
    else if (status == TW_OK)
        write_table(part, cells, cell_size);
    conclude(part->context, status, &matching->common);
    free(cells);
}

void write_matrix(tw_context *context, const matching_options *matching) {
    const bool npy = is_named_npy(matching->common.output);
    sides both =
        open_sides(matching, (side_needs){.whole = npy && is_stream(matching->operands[0])});
    const tw_strings batch = records_strings(queries_of(&both));
    const tw_strings targets = records_strings(targets_of(&both));
    const matrix_shape shape = {npy,
                                npy && both.side[0].more ? survey_queries(matching)
                                                         : (extent){batch.count, longest(&batch)},
                                longest(&targets)};
    const size_t row_size =
        (size_t)targets.count *
        narrowest_cell(shape.queries.longest, shape.longest_target, &matching->edit);
    work_in_shares(context, &both, (int64_t)howmany(BLOCK_BYTES, row_size), write_block, &shape);
    free_sides(&both);
}
