/* Ukkonen's band, and how it cuts a matrix into strips of rows and chunks of columns.
 *
 * Diagonal d holds the cells (i, i + d). A path of cost k or less stays within a range of
 * diagonals. Outside the band, kernels take every step to cost 1. That is never too little, so any
 * result is an upper bound on the distance, and a result of k or less is the distance itself. */
#ifndef TW_EDIT_BAND_H
#define TW_EDIT_BAND_H

#include "edit/job.h"

typedef struct tw_edit_band {
    int32_t low, high; /* diagonals, both included */
} tw_edit_band;

typedef struct tw_edit_range {
    int32_t first, end; /* chunks */
} tw_edit_range;

/* `k` is at least tw_edit_floor. A global band is its own mirror image, so it serves a pass from
 * either end. */
TW_SHARED tw_edit_band tw_edit_band_for(tw_edit_mode mode, int32_t m, int32_t n, int32_t k) {
    tw_edit_band band = {-k, n - m + k};
    if (mode == TW_EDIT_GLOBAL) { /* a path that strays must also come back */
        band.low = -((k - (n - m)) / 2);
        band.high = n - m - band.low;
    } else if (mode == TW_EDIT_PREFIX) {
        band.high = TW_MIN(band.high, k);
    }
    return band;
}

/* A swap needs the cells on both sides of its diagonal. */
TW_SHARED tw_edit_band tw_edit_band_of(const tw_edit_job *job, const tw_edit_pair *pair,
                                       int32_t k) {
    tw_edit_band band = tw_edit_band_for(job->mode, 0, pair->goal, k);
    band.low -= job->swaps;
    band.high += job->swaps;
    return band;
}

/* Even no rows make one strip, all of it padding. */
TW_SHARED int32_t tw_edit_strip_count(int32_t m, int32_t height) {
    return TW_MAX(TW_CEIL_DIV(m, height), 1);
}

/* The rows above a strip. It is negative for the first strip, by the rows of padding. */
TW_SHARED int32_t tw_edit_strip_top(int32_t m, int32_t height, int32_t strip) {
    return m - (tw_edit_strip_count(m, height) - strip) * height;
}

/* The chunks, of `width` columns, in which the band crosses a strip. */
TW_SHARED tw_edit_range tw_edit_chunks(tw_edit_band band, int32_t top, int32_t height, int32_t n,
                                       int32_t width) {
    int32_t left = top + band.low;
    int32_t right = top + height + band.high;
    tw_edit_range range = {TW_CLAMP(left, 0, n) / width, TW_CEIL_DIV(TW_CLAMP(right, 0, n), width)};
    return range;
}

#endif
