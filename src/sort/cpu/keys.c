/* Keys alone are sorted as words, in the output. Quicksort is not stable, which shows only in zeros
 * and NaNs: those are saved beforehand, and put back over their places in their old order. */
#include <string.h>

#include "sort/cpu/segment.h"

typedef struct {
    const tw_sort_kernels *kernels;
    const char *from;
    char *keys;
    bool floating;
    atomic_bool has_specials;
} survey;

static void survey_part(void *shared, int part, int64_t first, int64_t end) {
    (void)part;
    survey *s = shared;
    const int size = s->kernels->word_size;
    const int64_t stride = s->floating ? 4096 : end; /* so that the copy is still in the cache */
    for (; first < end; first += stride) {
        const int64_t count = TW_MIN(stride, end - first);
        if (s->from != s->keys)
            memcpy(s->keys + first * size, s->from + first * size, (size_t)(count * size));
        if (s->floating && !s->has_specials &&
            s->kernels->has_specials(s->keys + first * size, count))
            atomic_store_explicit(&s->has_specials, true, memory_order_relaxed);
    }
}

bool tw_copy_keys(tw_team *team) {
    const tw_sort_job *job = team->job;
    survey s = {team->for_keys, job->keys, job->sorted, tw_is_float(job->type), false};
    if (s.floating || s.from != s.keys)
        tw_team_for(team, job->count, survey_part, &s);
    return s.has_specials;
}

typedef struct {
    const tw_sort_kernels *kernels;
    tw_word_order order;
    char *keys, *saved;
    int64_t first_zero, first_nan;
    tw_specials *before; /* what all parts before each one found, once they are summed */
} specials;

static void save_part(void *shared, int part, int64_t first, int64_t end) {
    const specials *s = shared;
    const int64_t at = first * s->kernels->word_size;
    s->before[part + 1] =
        s->kernels->save_specials(s->keys + at, end - first, s->order, s->saved + at);
}

static void restore_part(void *shared, int part, int64_t first, int64_t end) {
    (void)end;
    const specials *s = shared;
    const int size = s->kernels->word_size;
    const tw_specials *before = &s->before[part];
    s->kernels->restore_specials(s->saved + first * size,
                                 before[1].zeros + before[1].nans - before->zeros - before->nans,
                                 s->keys + (s->first_zero + before->zeros) * size,
                                 s->keys + (s->first_nan + before->nans) * size);
}

static void sort_with_specials(tw_team *team, char *keys, int64_t count, tw_word_order order,
                               char *saved) {
    const int parts = tw_team_parts(team, count);
    tw_specials before[TW_SORT_MAX_PARTS + 1];
    before[0] = (tw_specials){0};
    specials s = {team->for_keys, order, keys, saved, .before = before};
    tw_team_for(team, count, save_part, &s);
    for (int part = 0; part < parts; part++) {
        before[part + 1].before_zero += before[part].before_zero;
        before[part + 1].zeros += before[part].zeros;
        before[part + 1].nans += before[part].nans;
    }
    s.first_zero = before[parts].before_zero;
    s.first_nan = count - before[parts].nans;
    tw_team_sort(team, team->for_keys, keys, count, order);
    if (!tw_progress_cancelled(team->progress))
        tw_team_for(team, count, restore_part, &s);
}

// NOLINTNEXTLINE(misc-no-recursion): on halves of a stretch
void tw_sort_keys(tw_team *team, tw_stretch stretch, void *scratch) {
    const tw_sort_job *job = team->job;
    const tw_word_order order = tw_word_order_of(job->type, job->descending);
    const int64_t count = stretch.count;
    char *keys = (char *)job->sorted + stretch.start * team->for_keys->word_size;
    const bool special = scratch && count > 1 &&
                         (count > team->task_length || team->for_keys->has_specials(keys, count));
    if (stretch.segments == 1 && special) {
        sort_with_specials(team, keys, count, order, scratch);
    } else if (stretch.segments == 1) {
        tw_team_sort(team, team->for_keys, keys, count, order);
    } else if (!special) {
        team->for_keys->sort_segments(keys, stretch.offsets, stretch.segments, order);
    } else {
        const int64_t half = stretch.segments / 2;
        const int64_t before = stretch.offsets[half] - stretch.start;
        tw_sort_keys(team, (tw_stretch){stretch.start, before, half, stretch.offsets}, scratch);
        tw_sort_keys(team,
                     (tw_stretch){stretch.start + before, count - before, stretch.segments - half,
                                  stretch.offsets + half},
                     scratch);
    }
}
