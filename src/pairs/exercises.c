/* Square fields on the equator, even or in clumps. */
#include <inttypes.h>
#include <math.h>

#include "core/text.h"
#include "pairs/variants.h"
#include "tune/exercise.h"

typedef struct {
    double side; /* degrees */
    bool clumped, weighted;
    int patches_across;
} field;

typedef struct {
    tw_catalogue first, second; /* the second may have no points */
    tw_pair_options options;
    tw_pair_counts counts;
} arguments;

static tw_status draw_catalogue(tw_exercise *exercise, field f, int64_t count, tw_catalogue *made) {
    enum { CLUMP = 50 };
    const size_t bytes = (size_t)count * sizeof(double);
    double *columns[3];
    int32_t *patches;
    for (int c = 0; c < TW_COUNT(columns); c++)
        TW_TRY(tw_exercise_host(exercise, bytes, &columns[c]));
    TW_TRY(tw_exercise_host(exercise, bytes / 2, &patches));
    for (int64_t i = 0; i < count; i++) {
        const bool joins = f.clumped && i % (2 * CLUMP) > CLUMP;
        for (int c = 0; c < 2; c++) {
            const double fraction = tw_random_fraction(&exercise->random);
            const double step = 0.004 * (fraction - 0.5) * f.side;
            columns[c][i] = joins ? fabs(columns[c][i - 1] + step) : fraction * f.side;
            const int across = (int)(columns[c][i] / f.side * f.patches_across);
            patches[i] = patches[i] * f.patches_across + TW_MIN(across, f.patches_across - 1);
        }
        columns[2][i] = 0.5 + tw_random_fraction(&exercise->random);
    }
    *made = (tw_catalogue){
        sizeof *made, count, columns[0], columns[1], f.weighted ? columns[2] : NULL, patches};
    TW_TRY(tw_exercise_place(exercise, bytes, &made->ra));
    TW_TRY(tw_exercise_place(exercise, bytes, &made->dec));
    TW_TRY(tw_exercise_place(exercise, bytes, &made->weights));
    return tw_exercise_place(exercise, bytes / 2, &made->patches);
}

static tw_status draw_bins(tw_exercise *exercise, double side, arguments *a) {
    const bool even = tw_draw_chance(exercise, 0.35);
    const int bins = a->options.bins = (int)tw_draw_between(exercise, 6, even ? 1500 : 40);
    const double widest = side / (double)tw_draw_between(exercise, 1, even ? 4 : 20);
    double *edges;
    TW_TRY(tw_exercise_host(exercise, ((size_t)bins + 1) * sizeof *edges, &edges));
    for (int i = 0; i <= bins; i++)
        edges[i] = widest * (even ? (double)i / bins : pow(300, (double)i / bins - 1));
    a->options.edges = edges;
    tw_append(exercise->description, sizeof exercise->description, " %s bins=%d reach=%.2f",
              even ? "linear" : "log", bins, widest / side);
    const size_t bytes = (size_t)(a->options.patches + 1) * (size_t)bins * sizeof(double);
    TW_TRY(tw_exercise_host(exercise, bytes, &a->counts.weighted));
    return tw_exercise_host(exercise, bytes, &a->counts.pairs);
}

static tw_status draw(tw_exercise *exercise) {
    arguments *a;
    TW_TRY(tw_exercise_host(exercise, sizeof *a, &a));
    exercise->arguments = a;
    *a = (arguments){.options = TW_PAIR_OPTIONS_INIT, .counts = TW_PAIR_COUNTS_INIT};
    field f = {.side = (double)tw_draw_between(exercise, 2, 50)};
    f.clumped = tw_draw_chance(exercise, 0.3);
    f.weighted = tw_draw_chance(exercise, 0.25);
    f.patches_across = tw_draw_chance(exercise, 0.2) ? (int)tw_draw_between(exercise, 3, 8) : 1;
    a->options.patches = f.patches_across > 1 ? f.patches_across * f.patches_across : 0;
    const int64_t points = llround(tw_draw_work(exercise, 30, 4e4, 2.5e5));
    const int64_t others =
        tw_draw_chance(exercise, 0.3) ? points / tw_draw_between(exercise, 2, 10) : 0;
    tw_append(exercise->description, sizeof exercise->description,
              "points=%" PRId64 " others=%" PRId64 " patches=%d%s%s", points, others,
              a->options.patches, f.clumped ? " clumped" : "", f.weighted ? " weighted" : "");
    TW_TRY(draw_catalogue(exercise, f, points, &a->first));
    if (others)
        TW_TRY(draw_catalogue(exercise, f, others, &a->second));
    return draw_bins(exercise, f.side, a);
}

static tw_status run(const tw_exercise *exercise) {
    const arguments *a = exercise->arguments;
    return tw_count_pairs(exercise->context, exercise->memory, &a->first,
                          a->second.count ? &a->second : NULL, &a->options, &a->counts);
}

const tw_exercises tw_pairs_exercises = {draw, run};
