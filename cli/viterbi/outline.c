#include "viterbi/outline.h"

#include <sys/param.h>

#include "failure.h"
#include "team/team.h"

enum { MOST_NAMED_ROWS = 24, NO_ROW = 255, LONGEST_RUN = (1 << 24) - 1 };
/* No sequence with less than this part of all steps is marked in the plot. */
enum { LEAST_PART = 128 };

typedef struct {
    unsigned row : 8, length : 24;
} run;

outline make_outline(const markov_model *model, const char *source) {
    const int labels = (int)json_array_size(model->label_names);
    const bool named = labels <= MOST_NAMED_ROWS;
    return (outline){model, source, named,
                     .rows = named ? labels : MIN(model->hmm.states, MOST_ROWS)};
}

void free_outline(outline *paths) {
    free(paths->long_sequences.data);
    spool_free(&paths->runs);
}

static bool is_long(const outline *paths, int64_t start, int64_t end) {
    return (end - start) * LEAST_PART > paths->steps;
}

static void forget_short_sequences(outline *paths) {
    long_sequence *list = (long_sequence *)paths->long_sequences.data;
    size_t kept = 0;
    for (size_t i = 0; i < paths->long_sequences.size / sizeof *list; i++)
        if (is_long(paths, list[i].start, list[i].end))
            list[kept++] = list[i];
    paths->long_sequences.size = kept * sizeof *list;
}

void outline_batch(outline *paths, const observations *observed) {
    const records *batch = &observed->sequences;
    const int64_t *offsets = offsets_of(observed);
    const int64_t first = observed->first_step;
    paths->steps = first + offsets[batch->count];
    paths->sequences = records_seen(batch);
    forget_short_sequences(paths);
    for (int64_t i = 0; i < batch->count; i++) {
        if (!is_long(paths, offsets[i], offsets[i + 1]))
            continue;
        long_sequence added = {.start = first + offsets[i], .end = first + offsets[i + 1]};
        const char *name = records_name(batch, i, &added.length);
        added.length = MIN(added.length, sizeof added.name);
        memcpy(added.name, name, added.length);
        buffer_append(&paths->long_sequences, &added, sizeof added);
    }
}

static void cover_up_to(outline *paths, int64_t end, int row) {
    while (paths->covered < end) {
        const run added = {(unsigned)row, (unsigned)MIN(end - paths->covered, LONGEST_RUN)};
        spool_add(&paths->runs, &added, sizeof added);
        paths->covered += added.length;
    }
}

static int row_of(const outline *paths, int state) {
    return paths->named ? paths->model->labels[state]
                        : state * paths->rows / paths->model->hmm.states;
}

void outline_paths(outline *paths, const decoding *result) {
    for (int64_t i = 0; i < result->count; i++) {
        if (!has_path(result, i)) {
            paths->dead++;
            continue;
        }
        cover_up_to(paths, result->first_step + result->offsets[i], NO_ROW);
        for (int64_t step = result->offsets[i], last = result->offsets[i + 1]; step < last;) {
            const int state = state_at(result, step);
            while (step < last && state_at(result, step) == state)
                step++;
            cover_up_to(paths, result->first_step + step, row_of(paths, state));
        }
    }
}

static step_grid *make_grid(const outline *paths) {
    step_grid *grid = memset(resize(NULL, 1, sizeof *grid), 0, sizeof *grid);
    grid->columns = (int)MIN(paths->steps, MOST_COLUMNS);
    return grid;
}

static void count_own_steps(outline *paths, step_grid *grid) {
    run runs[1024];
    int64_t step = 0;
    int column = 0;
    for (size_t bytes; (bytes = spool_take(&paths->runs, runs, sizeof runs));)
        for (const run *next = runs; next < runs + bytes / sizeof *runs; next++)
            for (const int64_t last = step + next->length; step < last;) {
                const int64_t border = column_start(paths, grid, column + 1);
                const int64_t end = MIN(last, border);
                if (next->row != NO_ROW)
                    grid->counts[column][next->row] += end - step;
                step = end;
                column += end == border;
            }
    grid->dead = paths->dead;
}

static void add_grid(void *user, const void *bytes, size_t size) {
    (void)size;
    step_grid *sum = user;
    const step_grid *added = bytes;
    sum->dead += added->dead;
    for (int column = 0; column < MOST_COLUMNS; column++)
        for (int row = 0; row < MOST_ROWS; row++)
            sum->counts[column][row] += added->counts[column][row];
}

step_grid *count_steps(outline *paths) {
    step_grid *own = make_grid(paths);
    step_grid *sum = make_grid(paths);
    count_own_steps(paths, own);
    team_gather(own, sizeof *own, add_grid, sum);
    free(own);
    return sum;
}
