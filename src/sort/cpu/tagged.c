/* Keys with values, and indices. What is sorted is a tag for each key: its leading bits above its
 * index. Tags all differ, and equal keys go in the order of their indices, so the sort is stable.
 * Where a tag is too short for its key, each run that ties is tagged with the next bits and sorted
 * again. Keys and values move once, at the end. */
#include <string.h>

#include "sort/cpu/runs.h"
#include "sort/cpu/segment.h"

typedef struct {
    tw_team *team;
    tw_tagging tagging;
    int last_shift; /* the least at which a tag reaches the last bit in which ranks differ */
    uint64_t *tags;
    int64_t count;
} tagged;

static void sort_tags(const tagged *t);

static bool tie(const tagged *t, int64_t i, int64_t j) {
    return (t->tags[i] ^ t->tags[j]) <= t->tagging.index_mask;
}

static int64_t next_tie(const tagged *t, int64_t first, int64_t end) {
    return t->team->for_tags->next_tie(&t->tagging, t->tags, first, end);
}

/* Where the run that `first` is in ends, which is at `end` at the latest. */
static int64_t end_of_run(const tagged *t, int64_t first, int64_t end) {
    int64_t last = first;
    for (int64_t step = 1; step;) {
        const bool ties = last + step < end && tie(t, first, last + step);
        last += ties ? step : 0;
        step = ties ? 2 * step : step / 2;
    }
    return last + 1;
}

typedef struct {
    tagged run;
    atomic_bool falls;
} renewal;

static void retag_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    renewal *r = shared;
    if (!r->run.team->for_keys->retag(&r->run.tagging, r->run.tags, first, end))
        atomic_store_explicit(&r->falls, true, memory_order_relaxed);
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes at least 16 more bits of the keys
static void sort_run(const tagged *t, int64_t first, int64_t end) {
    renewal r = {*t, false};
    r.run.tags += first;
    r.run.count = end - first;
    r.run.tagging.shift += __builtin_clzll(t->tagging.index_mask);
    tw_team_for(t->team, r.run.count, retag_part, &r);
    bool falls = r.falls;
    for (int parts = tw_team_parts(t->team, r.run.count), i = 1; i < parts; i++) {
        const int64_t seam = tw_part_start(r.run.count, parts, i);
        falls |= r.run.tags[seam] < r.run.tags[seam - 1];
    }
    if (falls || r.run.tagging.shift < t->last_shift)
        sort_tags(&r.run);
}

/* Prefetches the keys of the tags that tie, which lie anywhere in memory. It must be inlined, or
 * GCC drops it as having no effect. */
TW_ALWAYS_INLINE void prefetch_ties(const tagged *t, int64_t first, int64_t end) {
    const int size = t->team->for_keys->word_size;
    for (; first + 1 < end; first++) {
        const uint64_t mask = tie(t, first, first + 1) ? t->tagging.index_mask : 0;
        __builtin_prefetch((const char *)t->tagging.keys + (t->tags[first] & mask) * size);
        __builtin_prefetch((const char *)t->tagging.keys + (t->tags[first + 1] & mask) * size);
    }
}

/* Whole runs. */
typedef struct {
    int64_t first, end;
} stretch;

typedef struct {
    const tagged *sorted;
    stretch *left; /* to be sorted, for each part */
} runs;

/* A run that is long enough to share can only be a part's last. It is left for the whole team. */
static void sort_short_runs(void *shared, int part, int64_t first, int64_t end) {
    const tagged *t = ((const runs *)shared)->sorted;
    stretch *left = &((const runs *)shared)->left[part];
    first = left->first;
    end = left->end;
    for (int64_t fetched = 0; first + 1 < end;) {
        if (!tie(t, first, first + 1)) {
            first = next_tie(t, first + 1, end);
            continue;
        }
        const int64_t run_end = end_of_run(t, first, end);
        if (run_end == end && tw_team_parts(t->team, end - first) > 1)
            break;
        const int64_t horizon = TW_MIN(run_end + TW_SORT_LOOKAHEAD, end);
        prefetch_ties(t, TW_MAX(fetched, run_end), horizon);
        fetched = horizon - 1;
        sort_run(t, first, run_end);
        first = run_end;
    }
    left->first = first;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sort_runs(const tagged *t) {
    tw_team *team = t->team;
    if (t->tagging.shift >= t->last_shift || tw_progress_cancelled(team->progress))
        return;
    const int parts = tw_team_parts(team, t->count);
    stretch left[TW_SORT_MAX_PARTS];
    for (int i = 0; i < parts; i++)
        left[i] = (stretch){i ? left[i - 1].end : 0,
                            end_of_run(t, tw_part_start(t->count, parts, i + 1) - 1, t->count)};
    tw_team_for(team, t->count, sort_short_runs, &(runs){t, left});
    for (int i = 0; i < parts; i++)
        if (left[i].end - left[i].first > 1)
            sort_run(t, left[i].first, left[i].end);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sort_tags(const tagged *t) {
    tw_team_sort(t->team, t->team->for_tags, t->tags, t->count, tw_word_order_of(TW_UINT64, false));
    sort_runs(t);
}

/* Where keys fall, so do their tags once those that tie are mirrored. */
static void merge_tags(const tagged *t, const tw_runs *of_keys) {
    for (int i = 0; i < of_keys->count; i++) {
        if (of_keys->trends[i] != TW_FALLS)
            continue;
        const int64_t end = of_keys->starts[i + 1];
        for (int64_t first = of_keys->starts[i]; (first = next_tie(t, first, end)) + 1 < end;) {
            const int64_t after = end_of_run(t, first, end);
            tw_mirror(t->team, t->team->for_tags, t->tags + first, after - first);
            first = after;
        }
    }
    tw_merge_runs(t->team, t->team->for_tags, t->tags, of_keys, tw_word_order_of(TW_UINT64, false));
    sort_runs(t);
}

typedef struct {
    const tagged *all;
    tw_spread *spreads;
} survey;

static void spread_part(void *shared, int part, int64_t first, int64_t end) {
    const survey *s = shared;
    s->spreads[part] = s->all->team->for_keys->spread(&s->all->tagging, first, end);
}

static tw_spread spread_of(const tagged *t) {
    tw_spread spreads[TW_SORT_MAX_PARTS];
    tw_team_for(t->team, t->count, spread_part, &(survey){t, spreads});
    tw_spread all = spreads[0];
    for (int i = tw_team_parts(t->team, t->count) - 1; i > 0; i--)
        all = (tw_spread){TW_MIN(all.low, spreads[i].low), TW_MAX(all.high, spreads[i].high),
                          all.any | spreads[i].any, all.all & spreads[i].all};
    return all;
}

static void tag_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const tagged *t = shared;
    t->team->for_keys->tag(&t->tagging, t->tags, first, end);
}

/* No run may reach into the next segment. */
static void sort_tags_of_segments(const tagged *t, tw_stretch all) {
    t->team->for_tags->sort_segments(t->tags, all.offsets, all.segments,
                                     tw_word_order_of(TW_UINT64, false));
    if (t->tagging.shift >= t->last_shift)
        return;
    bool ties = false;
    for (int64_t i = 1; i < t->count; i++)
        ties |= tie(t, i - 1, i);
    for (int64_t i = 0; ties && i < all.segments; i++) {
        stretch segment = {all.offsets[i] - all.start, all.offsets[i + 1] - all.start};
        sort_short_runs(&(runs){t, &segment}, 0, 0, 0);
    }
}

/* Words go in the order of their ranks, but for NaNs, which have the highest rank of all. As words
 * they are the extremes, so a run that has any has one at an end. */
static tw_runs runs_of_keys(const tagged *t) {
    const tw_sort_job *job = t->team->job;
    const tw_sort_kernels *kernels = t->team->for_keys;
    const tw_runs found = tw_find_runs(t->team, kernels, t->tagging.keys, t->count,
                                       tw_word_order_of(job->type, job->descending));
    const uint64_t nan = kernels->word_size == 8 ? UINT64_MAX : UINT32_MAX;
    for (int i = 0; tw_is_float(job->type) && found.count && i <= found.count; i++) {
        const int64_t seam = found.starts[i];
        if (kernels->spread(&t->tagging, TW_MAX(seam - 1, 0), TW_MIN(seam + 1, t->count)).high ==
            nan)
            return (tw_runs){0};
    }
    return found;
}

static void number_forward(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    uint64_t *tags = ((const tagged *)shared)->tags;
    for (int64_t i = first; i < end; i++)
        tags[i] = (uint64_t)i;
}

static void number_backward(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const tagged *t = shared;
    t->team->for_keys->number_backward(&t->tagging, t->tags, t->count, first, end);
}

/* Leaves the tags in the order of the keys. Those of a single run are bare indices. */
static void put_in_order(tagged *t, tw_stretch all) {
    const tw_runs of_keys = runs_of_keys(t);
    const bool falls = of_keys.trends[0] == TW_FALLS;
    if (of_keys.count == 1 && (!falls || all.segments == 1)) {
        t->tagging.index_mask = UINT64_MAX;
        t->last_shift = 64;
        tw_team_for(t->team, t->count, falls ? number_backward : number_forward, t);
        return;
    }
    const tw_spread spread = spread_of(t);
    const uint64_t differing = spread.any ^ spread.all;
    const int index_bits = 64 - __builtin_clzll((uint64_t)(t->count - 1) | 1);
    t->tagging.low = spread.low;
    t->tagging.index_mask = (UINT64_C(1) << index_bits) - 1;
    t->tagging.shift = __builtin_clzll((spread.high - spread.low) | 1);
    t->last_shift = differing ? index_bits - __builtin_ctzll(differing) : 0;
    tw_team_for(t->team, t->count, tag_part, t);
    if (!differing)
        return;
    if (all.segments > 1)
        sort_tags_of_segments(t, all);
    else if (of_keys.count)
        merge_tags(t, &of_keys);
    else
        sort_tags(t);
}

/* Whether the tags can stand in the output. */
static bool tags_in_output(const tw_sort_job *job) {
    return job->value_size == sizeof(uint64_t) && job->sorted_values != job->values;
}

/* An output that is its own input waits until all of the input has been read. It takes the place of
 * the tags, and the spare room after them where those do not suffice. */
static int spare_size(const tw_sort_job *job) {
    const int keys = job->sorted == job->keys ? tw_type_size(job->type) : 0;
    const int values = job->sorted_values == job->values ? job->value_size : 0;
    return tags_in_output(job) ? keys : TW_MAX(keys + values - (int)sizeof(uint64_t), 0);
}

int tw_tag_scratch_size(const tw_sort_job *job) {
    return (tags_in_output(job) ? 0 : (int)sizeof(uint64_t)) + spare_size(job);
}

/* The keys or the values, on their way out. */
typedef struct {
    char *output; /* NULL if it is not wanted */
    int size;
    bool waits;
} column;

enum { KEYS, VALUES, COLUMNS, BATCH = 256 };

typedef struct {
    const tagged *sorted;
    const char *values;
    int64_t start;
    column columns[COLUMNS];
    char *spare;
} mover;

static void fetch_values(const mover *m, const uint64_t *restrict tags, int64_t count,
                         void *restrict values) {
    const uint64_t mask = m->sorted->tagging.index_mask;
    if (!m->values)
        for (int64_t i = 0; i < count; i++)
            ((int64_t *)values)[i] = m->start + (int64_t)(tags[i] & mask);
    else if (m->columns[VALUES].size == 4)
        for (int64_t i = 0; i < count; i++)
            ((uint32_t *)values)[i] = ((const uint32_t *)m->values)[tags[i] & mask];
    else
        for (int64_t i = 0; i < count; i++)
            ((uint64_t *)values)[i] = ((const uint64_t *)m->values)[tags[i] & mask];
}

/* Where a column of the batch of `count` from `first` on waits. */
static char *waiting_place(const mover *m, int c, int64_t first, int64_t count) {
    const tw_sort_job *job = m->sorted->team->job;
    const int size = m->columns[c].size;
    if (size == spare_size(job) && (c == KEYS || size < m->columns[KEYS].size))
        return m->spare + first * size;
    return (char *)(m->sorted->tags + first) + (c == VALUES && size == 4 ? count * size : 0);
}

static void move_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const mover *m = shared;
    const tagged *t = m->sorted;
    uint64_t tags[BATCH];
    for (; first < end; first += BATCH) {
        const int64_t count = TW_MIN(end - first, BATCH);
        memcpy(tags, t->tags + first, (size_t)count * sizeof *tags);
        char *to[COLUMNS];
        for (int c = 0; c < COLUMNS; c++)
            to[c] = m->columns[c].waits    ? waiting_place(m, c, first, count)
                    : m->columns[c].output ? m->columns[c].output + first * m->columns[c].size
                                           : NULL;
        if (to[KEYS])
            t->team->for_keys->untag(&t->tagging, t->tagging.shift >= t->last_shift, tags, count,
                                     to[KEYS]);
        if (to[VALUES])
            fetch_values(m, tags, count, to[VALUES]);
    }
}

static void deliver_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    const mover *m = shared;
    for (; first < end; first += BATCH) {
        const int64_t count = TW_MIN(end - first, BATCH);
        for (int c = 0; c < COLUMNS; c++)
            if (m->columns[c].waits)
                memcpy(m->columns[c].output + first * m->columns[c].size,
                       waiting_place(m, c, first, count), (size_t)(count * m->columns[c].size));
    }
}

static char *item(const void *array, int size, int64_t index) {
    return array ? (char *)array + index * size : NULL;
}

void tw_sort_by_tags(tw_team *team, tw_stretch all, void *scratch) {
    const int64_t start = all.start;
    const int64_t count = all.count;
    const tw_sort_job *job = team->job;
    const int key_size = team->for_keys->word_size;
    const int value_size = job->value_size;
    const bool in_output = tags_in_output(job);
    tagged t = {team,
                {item(job->keys, key_size, start), .order = tw_sort_order(job)},
                .tags = in_output ? (uint64_t *)job->sorted_values + start : scratch,
                .count = count};
    put_in_order(&t, all);
    /* Bare indices stand in the output already. */
    const bool are_indices = !job->values && !start && t.tagging.index_mask == UINT64_MAX;
    if ((are_indices && !job->sorted) || tw_progress_cancelled(team->progress))
        return;
    mover m = {&t,
               item(job->values, value_size, start),
               start,
               {{item(job->sorted, key_size, start), key_size, job->sorted == job->keys},
                {are_indices ? NULL : item(job->sorted_values, value_size, start), value_size,
                 job->sorted_values == job->values}},
               in_output ? scratch : t.tags + count};
    tw_team_for(team, count, move_part, &m);
    if (m.columns[KEYS].waits || m.columns[VALUES].waits)
        tw_team_for(team, count, deliver_part, &m);
}
