/* Matrices, near and nearest words, and reads in a genome. */
#include "edit/exercises.h"

#include <inttypes.h>
#include <math.h>

#include "core/text.h"
#include "search/variants.h"

enum { MOST_QUERIES = 8192, MOST_ENTRIES = 1 << 24, MOST_SYMBOLS = 1 << 23 };

typedef struct {
    tw_strings queries, targets;
    tw_search_options options;
    uint16_t *matrix; /* NULL for a search */
} arguments;

static tw_status draw_sides(tw_exercise *exercise, tw_string_kind queries, tw_string_kind targets,
                            double divergence, arguments *a) {
    tw_append(exercise->description, sizeof exercise->description,
              " queries=%" PRId64 "x%" PRId64 " targets=%" PRId64 "x%" PRId64 " letters=%d",
              queries.count, queries.length, targets.count, targets.length, queries.letters);
    TW_TRY(tw_draw_strings(exercise, targets, &a->targets));
    return tw_draw_mutants(exercise, queries, &a->targets, divergence, &a->queries);
}

/* Sets the counts of two sides that have about so many pairs. */
static void draw_counts(tw_exercise *exercise, double pairs, tw_string_kind *queries,
                        tw_string_kind *targets) {
    const double least = fmax(pairs * (double)targets->length / MOST_SYMBOLS, pow(pairs, 0.2));
    queries->count = tw_draw_between(exercise, fmax(least, 1), fmin(sqrt(pairs), MOST_QUERIES));
    targets->count = llround(fmax(pairs / (double)queries->count, 1));
}

static tw_status draw_matrix(tw_exercise *exercise, double cells, arguments *a) {
    const int64_t length =
        tw_draw_between(exercise, fmax(sqrt(cells / MOST_ENTRIES), 8), fmin(sqrt(cells) / 4, 2000));
    tw_string_kind queries = {length < 40 ? 26 : 4, 0, length, length < 40 ? 0.6 : 0.05};
    tw_string_kind targets = queries;
    draw_counts(exercise, cells / (double)(length * length), &queries, &targets);
    tw_append(exercise->description, sizeof exercise->description, "matrix");
    TW_TRY(draw_sides(exercise, queries, targets, 1, a));
    TW_TRY(tw_place_strings(exercise, TW_SYMBOLS_BYTES, &a->queries));
    TW_TRY(tw_place_strings(exercise, TW_SYMBOLS_BYTES, &a->targets));
    return tw_exercise_output(exercise, (size_t)(queries.count * targets.count) * sizeof *a->matrix,
                              &a->matrix);
}

static void draw_goal(tw_exercise *exercise, int64_t limit, tw_search_options *options) {
    static const int tops[] = {1, 1, 5};
    char *text = exercise->description;
    if (tw_draw_chance(exercise, 0.55))
        tw_append(text, sizeof exercise->description, " limit=%" PRId64, options->limit = limit);
    else
        tw_append(text, sizeof exercise->description, " top=%" PRId64,
                  options->top = TW_DRAW_FROM(exercise, tops));
}

static tw_status draw_words(tw_exercise *exercise, double cells, arguments *a) {
    const int64_t length = tw_draw_between(exercise, 10, 60);
    tw_string_kind queries = {26, 0, length, 0.5};
    tw_string_kind targets = queries;
    draw_counts(exercise, cells / (double)(length * length), &queries, &targets);
    tw_append(exercise->description, sizeof exercise->description, "words");
    draw_goal(exercise, tw_draw_between(exercise, 1, (double)length / 5), &a->options);
    return draw_sides(exercise, queries, targets, 0.08, a);
}

static tw_status draw_reads(tw_exercise *exercise, double cells, arguments *a) {
    static const double divergences[] = {0.01, 0.03, 0.08};
    const int64_t length = tw_draw_between(exercise, 24, fmin(sqrt(cells) / 2, 600));
    const double meetings = cells / (double)length;
    tw_string_kind reads = {4, .length = length};
    reads.count = tw_draw_between(exercise, fmax(meetings / MOST_SYMBOLS, 1),
                                  fmin(sqrt(meetings) / 30, MOST_QUERIES));
    const tw_string_kind genome = {4, 1,
                                   .length = length + llround(meetings / (double)reads.count)};
    a->options.mode = TW_EDIT_INFIX;
    tw_append(exercise->description, sizeof exercise->description, "reads");
    draw_goal(exercise, tw_draw_between(exercise, 1 + (double)length / 40, (double)length / 7),
              &a->options);
    return draw_sides(exercise, reads, genome, TW_DRAW_FROM(exercise, divergences), a);
}

static tw_status draw(tw_exercise *exercise) {
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    a->options = (tw_search_options)TW_SEARCH_OPTIONS_INIT;
    const double cells = tw_draw_work(exercise, 1e3, 1e10, 1e11);
    if (tw_draw_chance(exercise, 0.3))
        return draw_matrix(exercise, cells, a);
    exercise->memory = TW_MEMORY_HOST; /* where searches are prepared */
    return (tw_draw_chance(exercise, 0.5) ? draw_words : draw_reads)(exercise, cells, a);
}

static int ignore_hits(void *user, const tw_hits *hits) {
    (void)user, (void)hits;
    return 0;
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    return a->matrix ? tw_edit_matrix(exercise->context, exercise->memory, &a->queries, &a->targets,
                                      NULL, sizeof *a->matrix, a->matrix)
                     : tw_search(exercise->context, exercise->memory, &a->queries, &a->targets,
                                 &a->options, ignore_hits, NULL);
}

const tw_exercises tw_search_exercises = {draw, run};
