#include "viterbi/tables.h"

#include <string.h>

#include "formats/output.h"
#include "formats/table.h"

static void write_segments(FILE *table, const decoding *result, int64_t sequence) {
    const int *labels = result->model->labels;
    const int64_t first = result->offsets[sequence];
    const int64_t last = has_path(result, sequence) ? result->offsets[sequence + 1] : first;
    for (int64_t start = first, end = first; start < last && !ferror(table); start = end) {
        const int label = labels[state_at(result, start)];
        while (end < last && labels[state_at(result, end)] == label)
            end++;
        const char *state = label_name(result->model, label);
        table_name(table, result->sequences, sequence, '\t');
        table_count(table, start - first, '\t');
        table_count(table, end - first, '\t');
        table_text(table, state, strlen(state), '\n');
    }
}

static void write_path(FILE *table, const decoding *result, int64_t sequence) {
    const int64_t first = result->offsets[sequence];
    const int64_t last = has_path(result, sequence) ? result->offsets[sequence + 1] : first;
    for (int64_t step = first; step < last; step++)
        table_count(table, state_at(result, step), step + 1 < last ? ' ' : '\n');
    if (first == last)
        putc_unlocked('\n', table);
}

static void write_summary(FILE *table, const decoding *result, int64_t sequence) {
    table_name(table, result->sequences, sequence, '\t');
    table_count(table, result->offsets[sequence + 1] - result->offsets[sequence], '\t');
    table_real(table, result->found.log_probabilities[sequence], '\n');
}

void write_decoding(const char *path, path_format format, const decoding *result) {
    static const struct {
        const char *header;
        void (*write)(FILE *table, const decoding *result, int64_t sequence);
    } formats[] = {[AS_SEGMENTS] = {"name\tstart\tend\tstate\n", write_segments},
                   [AS_BED] = {"", write_segments},
                   [AS_PATH] = {"", write_path},
                   [AS_SUMMARY] = {"name\tlength\tlogprob\n", write_summary}};
    FILE *table = output_open(path);
    fputs(formats[format].header, table);
    for (int64_t i = 0; i < result->sequences->count && !ferror(table); i++)
        formats[format].write(table, result, i);
    output_close(table, path);
}
