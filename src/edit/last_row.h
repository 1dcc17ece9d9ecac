/* Reads a pair's result off the last row of its matrix, from left to right. */
#ifndef TW_EDIT_LAST_ROW_H
#define TW_EDIT_LAST_ROW_H

#include "edit/job.h"

typedef struct tw_edit_last_row {
    int32_t column, score;
    int32_t best_column, best_score; /* the leftmost minimum so far; not kept in global mode */
} tw_edit_last_row;

TW_SHARED tw_edit_last_row tw_edit_row_from(int32_t column, int32_t score) {
    tw_edit_last_row row = {column, score, column, score};
    return row;
}

/* Takes in the next `width` columns, up to 32. Bit 0 is the first of them. */
TW_SHARED void tw_edit_row_advance(tw_edit_last_row *row, tw_edit_mode mode, uint32_t plus,
                                   uint32_t minus, int32_t width) {
    plus &= tw_low_bits(width);
    minus &= tw_low_bits(width);
    if (mode != TW_EDIT_GLOBAL && row->score - tw_popcount(minus) < row->best_score) {
        for (uint32_t left = minus; left; left &= left - 1) { /* a new minimum is at a fall */
            uint32_t through = left ^ (left - 1);
            int32_t score = row->score + tw_popcount(plus & through) - tw_popcount(minus & through);
            if (score < row->best_score) {
                row->best_score = score;
                row->best_column = row->column + tw_popcount(through);
            }
        }
    }
    row->score += tw_popcount(plus) - tw_popcount(minus);
    row->column += width;
}

/* The same for pair `index` of a job, whose margins it fills if it has any. */
TW_SHARED void tw_edit_read_row(const tw_edit_job *job, int64_t index, tw_edit_last_row *row,
                                uint32_t plus, uint32_t minus, int32_t width) {
    if (job->margins && row->score - tw_popcount(minus) <= job->spans[index].limit) {
        const tw_edit_span span = job->spans[index];
        int32_t score = row->score;
        tw_edit_note_score(job, &span, row->column, score);
        for (int32_t i = 0; i < width; i++) {
            score += (int32_t)(plus >> i & 1) - (int32_t)(minus >> i & 1);
            tw_edit_note_score(job, &span, row->column + i + 1, score);
        }
    }
    tw_edit_row_advance(row, job->mode, plus, minus, width);
}

/* Columns that a band left out cost 1 each. */
TW_SHARED int32_t tw_edit_row_distance(const tw_edit_last_row *row, tw_edit_mode mode, int32_t n) {
    return mode == TW_EDIT_GLOBAL ? row->score + (n - row->column) : row->best_score;
}

#endif
