/* Quicksort on one thread.
 *
 * A piece knows bounds on its keys, and every pivot narrows them, so a run of equal keys is
 * finished once its bounds meet. If samples keep choosing badly, the pivot becomes the middle of
 * the bounds, which ends any piece in as many more levels as a word has bits. */
#ifndef TW_SORT_CPU_TEMPLATE_QUICKSORT_H
#define TW_SORT_CPU_TEMPLATE_QUICKSORT_H

#include "core/random.h"
#include "sort/cpu/template/network.h"
#include "sort/cpu/template/partition.h"
#include "sort/cpu/template/trend.h"

_Static_assert(LEAF >= 2 * BLOCK, "whatever is not a leaf has a block at each end");

TW_ALWAYS_INLINE vector median_of_three(const word *words, int64_t stride, tw_word_order order) {
    vector a = key_of(load(words), order);
    vector b = key_of(load(words + stride), order);
    vector c = key_of(load(words + 2 * stride), order);
    sort_two(&a, &b);
    sort_two(&b, &c);
    sort_two(&a, &b);
    return b;
}

/* From six vectors at even distances. A piece a little longer than a leaf is cut at a third
 * instead, so that one side takes a network of half the size. */
TW_ALWAYS_INLINE word rough_median(const word *words, int64_t count, tw_word_order order) {
    const int64_t stride = (count - LANES) / 6;
#if LANES == 1
    return median_of_three(words + stride, 2 * stride, order);
#else
    vector v[2] = {median_of_three(words + stride / 2, 2 * stride, order),
                   median_of_three(words + stride / 2 + stride, 2 * stride, order)};
    sort_rows(v, 1);
    return count < LEAF * 11 / 8 ? v[0][LANES / 2 - 1] : v[0][LANES - 1];
#endif
}

static void sort(const tw_piece *whole, tw_word_order order);

/* From single words at random, one in each stretch. */
// NOLINTNEXTLINE(misc-no-recursion): the sample is too short to be sampled in turn
static word close_median(const tw_piece *piece, tw_word_order order) {
    enum { MOST = 512 };
    word sample[MOST];
    const int64_t count = TW_CLAMP(piece->count / 2048, LEAF / 4 + 5, MOST);
    const int64_t stride = piece->count / count;
    const int reach = (int)TW_MIN(stride, INT32_MAX);
    uint64_t random = (uint64_t)piece->count;
    for (int64_t i = 0; i < count; i++)
        sample[i] = ((const word *)piece->words)[i * stride + tw_random_below(&random, reach)];
    const tw_piece all = tw_whole_piece(sample, count, sizeof(word));
    sort(&all, order);
    return (word)tw_key_of(sample[count / 2], order);
}

// NOLINTNEXTLINE(misc-no-recursion)
static inline int64_t choose_pivot(const tw_piece *piece, tw_word_order order) {
    if (piece->patience <= 0)
        return piece->low + (int64_t)(((uint64_t)piece->high - (uint64_t)piece->low) / 2);
    const int64_t median = piece->count > 64 * LEAF
                               ? close_median(piece, order)
                               : rough_median(piece->words, piece->count, order);
    return TW_MIN(median, piece->high - 1);
}

TW_ALWAYS_INLINE bool needs_cut(const tw_piece *piece) {
    return piece->count > LEAF && piece->low < piece->high;
}

/* Bounds meet only two cuts after a piece has become constant. One look is cheaper. */
TW_ALWAYS_INLINE void close_if_constant(tw_piece *piece) {
    const word *words = piece->words;
    if (needs_cut(piece) && words[0] == words[piece->count - 1] &&
        words[0] == words[piece->count / 2] && !trend(words, piece->count, (tw_word_order){0, 0}))
        piece->low = piece->high;
}

/* A pivot is a long chain of dependent steps, so those of both sides are chosen side by side. */
// NOLINTNEXTLINE(misc-no-recursion)
static void sort(const tw_piece *whole, tw_word_order order) {
    tw_piece waiting[64]; /* each was cut from at most half of what the one before was cut from */
    int64_t pivots[64];
    int depth = 0;
    tw_piece piece = *whole;
    int64_t pivot = needs_cut(&piece) ? choose_pivot(&piece, order) : 0;
    for (;; piece = waiting[--depth], pivot = pivots[depth]) {
        for (; needs_cut(&piece); depth++) {
            const int64_t lower = partition(piece.words, piece.count, order, pivot);
            waiting[depth] = tw_cut_piece(&piece, sizeof(word), pivot, lower);
            close_if_constant(&piece);
            close_if_constant(&waiting[depth]);
            pivot = needs_cut(&piece) ? choose_pivot(&piece, order) : 0;
            pivots[depth] = needs_cut(&waiting[depth]) ? choose_pivot(&waiting[depth], order) : 0;
        }
        if (piece.low < piece.high)
            sort_leaf(piece.words, (int)piece.count, order);
        if (!depth)
            return;
    }
}

#endif
