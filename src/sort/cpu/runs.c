/* Runs are merged two at a time by a bitonic network, which needs no scratch and no branch on a
 * key. The first run is made to fall and the second to rise, so that they would still be bitonic if
 * the highest key padded them to a power of two. That padding never moves, and need not exist. */
#include "sort/cpu/runs.h"

enum {
    NO_ORDER = TW_RISES | TW_FALLS,
    FIRST_LOOK = 32,    /* words, by which most are known to be in no order */
    LEAST_MERGE = 4096, /* words; fewer do not repay the search for their turns */
    ALIGNED = 16,       /* words, a multiple of any vector */
};

typedef struct {
    tw_team *team;
    const tw_sort_kernels *kernels;
    tw_word_order order;
    char *words;
    int64_t count;
} array;

static array slice(const array *a, int64_t first, int64_t end) {
    return (array){a->team, a->kernels, a->order, a->words + first * a->kernels->word_size,
                   end - first};
}

/* Of the steps into the words from `first` up to `end`. */
static int trend_of(const array *a, int64_t first, int64_t end) {
    const array steps = slice(a, first - (first > 0), end);
    return a->kernels->trend(steps.words, steps.count, a->order);
}

typedef struct {
    array all;
    int trends[TW_SORT_MAX_PARTS];
} survey;

static void survey_part(void *shared, int part, int64_t first, int64_t end) {
    survey *s = shared;
    s->trends[part] = trend_of(&s->all, first, end);
}

/* Adds words to the last run. If they turn, it looks closer. Returns false at a run too many. */
// NOLINTNEXTLINE(misc-no-recursion): on fewer words
static bool follow(const array *a, tw_runs *runs, int64_t first, int64_t end, int trend) {
    int *last = &runs->trends[runs->count - 1];
    if ((*last | trend) != NO_ORDER) {
        *last |= trend;
        return true;
    }
    if (a->count < LEAST_MERGE || runs->count == TW_SORT_MOST_RUNS)
        return false;
    if (end - first == 1) {
        runs->starts[runs->count++] = first;
        return true;
    }
    for (const int64_t stride = TW_CEIL_DIV(end - first, 16); first < end; first += stride) {
        const int64_t stop = TW_MIN(first + stride, end);
        if (!follow(a, runs, first, stop, trend_of(a, first, stop)))
            return false;
    }
    return true;
}

tw_runs tw_find_runs(tw_team *team, const tw_sort_kernels *kernels, const void *words,
                     int64_t count, tw_word_order order) {
    if (kernels->trend(words, TW_MIN(count, FIRST_LOOK), order) == NO_ORDER)
        return (tw_runs){0};
    survey s;
    s.all = (array){team, kernels, order, (char *)words, count};
    const int parts = tw_team_parts(team, count);
    if (parts > 1 || count < LEAST_MERGE)
        tw_team_for(team, count, survey_part, &s);
    else
        s.trends[0] = NO_ORDER; /* a closer look reads them no slower */
    tw_runs runs = {.count = 1};
    for (int i = 0; i < parts; i++)
        if (!follow(&s.all, &runs, tw_part_start(count, parts, i),
                    tw_part_start(count, parts, i + 1), s.trends[i]))
            return (tw_runs){0};
    runs.starts[runs.count] = count;
    return runs;
}

static void mirror_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const array *a = shared;
    a->kernels->mirror(a->words, a->count, first, end);
}

void tw_mirror(tw_team *team, const tw_sort_kernels *kernels, void *words, int64_t count) {
    tw_team_for(team, count / 2, mirror_part, &(array){team, kernels, {0}, words, count});
}

typedef struct {
    const array *all;
    int64_t row_length;
} matrix;

static void split_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const matrix *m = shared;
    const array *a = m->all;
    a->kernels->split_bitonic(a->words, a->count, a->order, m->row_length, first & -ALIGNED,
                              end & -ALIGNED);
}

// NOLINTNEXTLINE(misc-no-recursion): on rows
static void sort_bitonic(array a) {
    int64_t row_length = a.kernels->leaf;
    if (a.count <= row_length) {
        a.kernels->sort_bitonic_leaf(a.words, (int)a.count, a.order);
        return;
    }
    while (row_length * TW_SORT_SPLIT_ROWS < a.count)
        row_length *= TW_SORT_SPLIT_ROWS;
    const bool is_long = a.count > a.team->task_length;
    if (is_long && !tw_team_advance(a.team, 0))
        return;
    tw_team_for(a.team, row_length, split_part, &(matrix){&a, row_length});
    for (int64_t first = 0; first < a.count; first += row_length) {
        const array row = slice(&a, first, TW_MIN(first + row_length, a.count));
        if (is_long && a.team->threads > 1) {
#pragma omp task firstprivate(row)
            sort_bitonic(row);
        } else {
            sort_bitonic(row);
        }
    }
}

/* Makes one run, with the `wanted` trend, of those from `first` up to `end`. */
// NOLINTNEXTLINE(misc-no-recursion): on half of the runs
static void merge(const array *all, const tw_runs *runs, int first, int end, int wanted) {
    const array a = slice(all, runs->starts[first], runs->starts[end]);
    int trend = runs->trends[first];
    if (end - first > 1) {
        merge(all, runs, first, (first + end) / 2, TW_FALLS);
        merge(all, runs, (first + end) / 2, end, TW_RISES);
#pragma omp taskgroup
        sort_bitonic(a);
        trend = TW_RISES;
    }
    if (trend & ~wanted)
        tw_mirror(a.team, a.kernels, a.words, a.count);
}

void tw_merge_runs(tw_team *team, const tw_sort_kernels *kernels, void *words, const tw_runs *runs,
                   tw_word_order order) {
    merge(&(array){team, kernels, order, words, 0}, runs, 0, runs->count, TW_RISES);
}
