#include "viterbi/tables.h"

#include <string.h>

#include "formats/digits.h"
#include "formats/table.h"

static void write_segments(FILE *table, const decoding *result, int64_t sequence) {
    const int *labels = result->observed->model->labels;
    const int64_t first = result->offsets[sequence];
    const int64_t last = has_path(result, sequence) ? result->offsets[sequence + 1] : first;
    for (int64_t start = first, end = first; start < last; start = end) {
        const int label = labels[state_at(result, start)];
        while (end < last && labels[state_at(result, end)] == label)
            end++;
        const char *state = label_name(result->observed->model, label);
        table_name(table, &result->observed->sequences, result->first + sequence, '\t');
        table_count(table, start - first, '\t');
        table_count(table, end - first, '\t');
        table_text(table, state, strlen(state), '\n');
    }
}

/* It has a number for every step, and stdio would take longer over each than the decoding did. */
static void write_path(FILE *table, const decoding *result, int64_t sequence) {
    enum { BLOCK = 1 << 12 };
    char block[BLOCK + DIGITS_ROOM];
    char *end = block;
    const int64_t first = result->offsets[sequence];
    const int64_t last = has_path(result, sequence) ? result->offsets[sequence + 1] : first;
    for (int64_t step = first; step < last; step++) {
        if (end >= block + BLOCK) {
            fwrite(block, 1, (size_t)(end - block), table);
            end = block;
        }
        const int state = state_at(result, step);
        *end = (char)('0' + state);
        end = state < 10 ? end + 1 : write_signed(end, state);
        *end++ = ' ';
    }
    end -= first < last;
    *end++ = '\n';
    fwrite(block, 1, (size_t)(end - block), table);
}

static void write_summary(FILE *table, const decoding *result, int64_t sequence) {
    table_name(table, &result->observed->sequences, result->first + sequence, '\t');
    table_count(table, result->offsets[sequence + 1] - result->offsets[sequence], '\t');
    table_real(table, result->found.log_probabilities[sequence], '\n');
}

static const struct {
    const char *heading;
    void (*write)(FILE *table, const decoding *result, int64_t sequence);
} formats[] = {[AS_SEGMENTS] = {"name\tstart\tend\tstate\n", write_segments},
               [AS_BED] = {"", write_segments},
               [AS_PATH] = {"", write_path},
               [AS_SUMMARY] = {"name\tlength\tlogprob\n", write_summary}};

void write_heading(FILE *table, path_format format) {
    fputs(formats[format].heading, table);
}

void write_decoding(FILE *table, path_format format, const decoding *result) {
    for (int64_t i = 0; i < result->count; i++)
        formats[format].write(table, result, i);
}
