/* A look at how far apart the strings of a batch are, since banded kernels take time in proportion
 * to that. A probe seeks 32 symbols of a pattern near the same place of its text. */
#ifndef TW_EDIT_PROBE_H
#define TW_EDIT_PROBE_H

#include <math.h>

#include "edit/job.h"

enum { TW_EDIT_PROBES = 16, TW_EDIT_PROBE_ROWS = 32 };

/* The fewest edits with which a piece occurs in a text. Symbols are told apart by five bits. */
TW_SHARED int tw_edit_seek(const uint8_t *piece, const uint8_t *text, int32_t n, int32_t size) {
    uint32_t matches[32] = {0};
    for (int row = 0; row < TW_EDIT_PROBE_ROWS; row++)
        matches[tw_symbol_at(piece, size, row) % 32] |= 1U << row;
    uint32_t rising = ~0U;
    uint32_t falling = 0;
    int score = TW_EDIT_PROBE_ROWS;
    int least = score;
    for (int32_t column = 0; column < n; column++) {
        const uint32_t match = matches[tw_symbol_at(text, size, column) % 32] | falling;
        const uint32_t level = (((match & rising) + rising) ^ rising) | match;
        const uint32_t plus = falling | ~(level | rising);
        const uint32_t minus = rising & level;
        score += (int)(plus >> 31) - (int)(minus >> 31);
        least = TW_MIN(least, score);
        rising = minus << 1 | ~(level | plus << 1);
        falling = plus << 1 & level;
    }
    return least;
}

/* One more than the edits that a probe finds, or 0 if its pair has too few rows, or a batch of such
 * pairs too few cells, to repay it. The offsets must have been checked. */
TW_SHARED uint8_t tw_edit_probe(const tw_edit_job *job, int probe, int32_t least_rows,
                                double least_cells) {
    if (job->mode == TW_EDIT_INFIX || tw_edit_takes_one_pass(job) || !job->queries || !job->targets)
        return 0;
    const tw_edit_pair pair = tw_edit_pair_at(job, job->count * probe / TW_EDIT_PROBES);
    const int32_t shorter = TW_MIN(pair.m, pair.n);
    if (shorter < least_rows || (double)job->count * pair.m * pair.n < least_cells)
        return 0;
    /* Insertions and deletions shift a place by about the root of their number. */
    const int32_t drift = 16 + (int32_t)(0.4F * sqrtf((float)shorter));
    const int64_t row = (int64_t)(shorter - TW_EDIT_PROBE_ROWS) * probe / (TW_EDIT_PROBES - 1);
    const int64_t shift = job->mode == TW_EDIT_GLOBAL ? (int64_t)pair.goal * probe : 0;
    const int64_t column = row + shift / (TW_EDIT_PROBES - 1);
    const int64_t first = TW_MAX(column - drift, 0);
    const int64_t end = TW_MIN(column + TW_EDIT_PROBE_ROWS + drift, pair.n);
    return (uint8_t)(1 + tw_edit_seek(pair.pattern + row * job->symbol_size,
                                      pair.text + first * job->symbol_size, (int32_t)(end - first),
                                      job->symbol_size));
}

#endif
