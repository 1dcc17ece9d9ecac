/* Aligns a task with few edits, by the furthest row that each cost reaches on each diagonal
 * (Ukkonen, 1985). Scores never fall along a diagonal, so those rows give the score of every cell
 * that a trace asks about. */
#ifndef TW_ALIGN_LEAF_H
#define TW_ALIGN_LEAF_H

#include <string.h>

#include "align/task.h"
#include "edit/band.h"
#include "edit/iupac.h"

/* One that is too thin to cut needs no fronts, whatever its distance. */
TW_SHARED bool tw_align_is_thin(const tw_align_task *task) {
    return task->m <= 1 || task->n == 0;
}

/* The entries of the fronts: a row for each cost, with two spare diagonals on each side. */
TW_SHARED int32_t tw_align_front_room(int32_t distance) {
    return (distance + 1) * (distance + 5);
}

TW_SHARED bool tw_align_matches(const tw_edit_job *job, const tw_align_task *task, int32_t row,
                                int32_t column) {
    return tw_symbols_match(job->iupac,
                            tw_symbol_at(job->queries, job->symbol_size, task->query + row),
                            tw_symbol_at(job->targets, job->symbol_size, task->target + column));
}

/* Follows the matches of a diagonal from `row`, to at most `end`. */
TW_SHARED int32_t tw_align_slide(const tw_edit_job *job, const tw_align_task *task,
                                 int32_t diagonal, int32_t row, int32_t end) {
#ifndef __CUDACC__
    for (; job->symbol_size == 1 && !job->iupac && row + 8 <= end; row += 8) {
        uint64_t eights[2];
        memcpy(&eights[0], job->queries + task->query + row, 8);
        memcpy(&eights[1], job->targets + task->target + (row + diagonal), 8);
        if (eights[0] != eights[1])
            return row + __builtin_ctzll(eights[0] ^ eights[1]) / 8;
    }
#endif
    while (row < end && tw_align_matches(job, task, row, row + diagonal))
        row++;
    return row;
}

/* A lone symbol of the query takes its last match, or else the last column. */
TW_SHARED void tw_align_thin(const tw_edit_job *job, const tw_align_task *task, uint32_t *edits) {
    const bool matched = task->distance < task->n;
    int32_t column = task->m ? task->n - 1 : task->n;
    while (matched && !tw_align_matches(job, task, 0, column))
        column--;
    for (int32_t i = 0; i < task->distance; i++)
        edits[i] = task->n == 0              ? tw_align_edit(task, i, TW_ALIGN_I)
                   : i == column && !matched ? tw_align_edit(task, 0, TW_ALIGN_X)
                                             : tw_align_edit(task, i >= column, TW_ALIGN_D);
}

/* `fronts` has room for tw_align_front_room entries, `stride` apart. */
TW_SHARED void tw_align_leaf(const tw_edit_job *job, const tw_align_task *task, int32_t *fronts,
                             int64_t stride, uint32_t *all_edits) {
    uint32_t *edits = all_edits + task->first_edit;
    if (tw_align_is_thin(task)) {
        tw_align_thin(job, task, edits);
        return;
    }
    const int32_t unreached = -(1 << 30);
    const int32_t distance = task->distance;
    const int32_t goal = task->n - task->m;
    const int64_t below = (distance + 5) * stride;
    int32_t *front =
        fronts + (2 - tw_edit_band_for(TW_EDIT_GLOBAL, 0, goal, distance).low) * stride;
    for (int32_t cost = 0; cost < distance; cost++, front += below) {
        const int32_t low = TW_MAX(-cost, goal - (distance - cost));
        const int32_t high = TW_MIN(cost, goal + (distance - cost));
        front[(low - 2) * stride] = front[(low - 1) * stride] = unreached;
        front[(high + 1) * stride] = front[(high + 2) * stride] = unreached;
        for (int32_t diagonal = low; diagonal <= high; diagonal++) {
            int32_t *own = front + diagonal * stride;
            const int32_t end = TW_MIN(task->m, task->n - diagonal);
            int32_t row = 0;
            if (cost) {
                row = TW_MAX(own[-below], own[stride - below]) + 1;
                row = TW_MAX(row, own[-stride - below]);
            }
            *own = tw_align_slide(job, task, diagonal, TW_MIN(row, end), end);
        }
    }

    int32_t row = task->m;
    int32_t diagonal = goal;
    for (int32_t cost = distance - 1; cost >= 0; cost--) {
        front -= below;
        const int32_t up = front[(diagonal + 1) * stride] + 1;
        const int32_t across = front[diagonal * stride] + 1;
        const int32_t entry = TW_MAX(TW_MAX(up, across), front[(diagonal - 1) * stride]);
        row = TW_MIN(row, entry); /* the rows in between all match */
        while (row > up && row > 0 && row + diagonal > 0 &&
               tw_align_matches(job, task, row - 1, row - 1 + diagonal))
            row--;
        const int kind = row > 0 && row <= up       ? TW_ALIGN_I
                         : row > 0 && row <= across ? TW_ALIGN_X
                                                    : TW_ALIGN_D;
        row -= kind != TW_ALIGN_D;
        diagonal += (kind == TW_ALIGN_I) - (kind == TW_ALIGN_D);
        edits[cost] = tw_align_edit(task, row, kind);
    }
}

#endif
