/* Quicksort on many threads, in place.
 *
 * While there are fewer pieces than threads, several partition each. A task takes one range from
 * the piece's left half and one from its right, and sweeps them as one. The pivot is close to the
 * median, so nearly every word lands on its proper side, and the few others are then swapped. */
#include "sort/cpu/team.h"

#include <string.h>

#include "sort/cpu/runs.h"

void tw_team_share(tw_team *team, int64_t count, tw_part_body *body, void *shared) {
    const int parts = tw_team_parts(team, count);
#pragma omp taskgroup
    for (int part = 0; part < parts; part++) {
#pragma omp task firstprivate(body) if (team->threads > 1) /* Clang 14 needs `body` named */
        {
            body(shared, part, tw_part_start(count, parts, part),
                 tw_part_start(count, parts, part + 1));
            tw_team_advance(team, 0);
        }
    }
}

bool tw_team_advance(tw_team *team, int64_t count) {
    if (!team->progress->callback)
        return true;
    const int64_t done = atomic_fetch_add_explicit(&team->done, count, memory_order_relaxed);
    return tw_progress_report(team->progress, TW_MIN((double)done / (double)team->job->count, 1));
}

typedef struct {
    tw_team *team;
    const tw_sort_kernels *kernels;
    tw_word_order order;
} sorter;

static void swap_bytes(char *a, char *b, int64_t bytes) {
    char held[4096];
    for (int64_t at = 0; at < bytes; at += sizeof held) {
        const size_t some = TW_MIN((size_t)(bytes - at), sizeof held);
        memcpy(held, a + at, some);
        memcpy(a + at, b + at, some);
        memcpy(b + at, held, some);
    }
}

/* Of consecutive partitioned ranges, swaps the first upper words with the last lower ones until
 * they meet. */
static void swap_strays(const tw_range *left, const tw_range *right, int size) {
    int64_t left_done = 0; /* bytes of the left range's upper words */
    int64_t right_done = 0;
    while (left < right) {
        const int64_t upper = (left->count - left->lower) * size - left_done;
        const int64_t lower = right->lower * size - right_done;
        const int64_t bytes = TW_MIN(upper, lower);
        char *a = (char *)left->words + left->lower * size + left_done;
        char *b = (char *)right->words + lower - bytes;
#pragma omp task if (bytes > TW_SORT_LEAST_PART)
        swap_bytes(a, b, bytes);
        left_done = bytes == upper ? 0 : left_done + bytes;
        right_done = bytes == lower ? 0 : right_done + bytes;
        left += bytes == upper;
        right -= bytes == lower;
    }
}

static int64_t partition_together(const sorter *s, const tw_piece *piece, int64_t pivot) {
    const int size = s->kernels->word_size;
    const int parts = tw_team_parts(s->team, piece->count);
    tw_range ranges[2 * TW_SORT_MAX_PARTS];
    for (int i = 0; i < 2 * parts; i++) {
        const int64_t start = tw_part_start(piece->count, 2 * parts, i);
        ranges[i] = (tw_range){(char *)piece->words + start * size,
                               tw_part_start(piece->count, 2 * parts, i + 1) - start, 0};
    }
#pragma omp taskgroup
    for (int i = 0; i < parts; i++) {
#pragma omp task shared(ranges)
        s->kernels->partition_two(&ranges[i], &ranges[2 * parts - 1 - i], s->order, pivot);
    }
    int64_t lower = 0;
    for (int i = 0; i < 2 * parts; i++)
        lower += ranges[i].lower;
#pragma omp taskgroup
    swap_strays(ranges, ranges + 2 * parts - 1, size);
    return lower;
}

// NOLINTNEXTLINE(misc-no-recursion): on the shorter side
static void sort_piece(const sorter *s, tw_piece piece) {
    tw_team *team = s->team;
    while (piece.count > team->task_length && piece.low < piece.high) {
        if (!tw_team_advance(team, 0))
            return;
        const int64_t pivot = s->kernels->choose_pivot(&piece, s->order);
        const bool together =
            piece.count > team->job->count / team->threads && tw_team_parts(team, piece.count) > 1;
        const int64_t lower =
            together ? partition_together(s, &piece, pivot)
                     : s->kernels->partition(piece.words, piece.count, s->order, pivot);
        const tw_piece longer = tw_cut_piece(&piece, s->kernels->word_size, pivot, lower);
#pragma omp task firstprivate(piece) if (team->threads > 1)
        sort_piece(s, piece);
        piece = longer;
    }
    if (tw_team_advance(team, piece.count))
        s->kernels->sort(&piece, s->order);
}

/* Fewer words are sorted without a look at their order, or at how many values they have. */
enum { LEAST_RUN = 64, LEAST_COUNTED = 8192 };

void tw_team_sort(tw_team *team, const tw_sort_kernels *kernels, void *words, int64_t count,
                  tw_word_order order) {
    if (count > LEAST_RUN) {
        const tw_runs runs = tw_find_runs(team, kernels, words, count, order);
        if (runs.count) {
            tw_merge_runs(team, kernels, words, &runs, order);
            return;
        }
    }
    const bool alone = team->threads == 1 || count <= team->task_length;
    if (alone && count >= LEAST_COUNTED && kernels->sort_two_valued(words, count, order))
        return;
    /* A vector would reach into the next words, whose load would then wait for this store. */
    if (count <= TW_SORT_LEAF_ROWS)
        kernels =
            kernels->word_size == 8 ? &tw_sort_kernels64_portable : &tw_sort_kernels32_portable;
    const tw_piece piece = tw_whole_piece(words, count, kernels->word_size);
    if (count <= team->task_length) {
        kernels->sort(&piece, order);
    } else {
        const sorter s = {team, kernels, order};
#pragma omp taskgroup
        sort_piece(&s, piece);
    }
}
