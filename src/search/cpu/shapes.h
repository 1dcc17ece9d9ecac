/* The sizes of the CPU's sweep, for it and for its cost model. */
#ifndef TW_SEARCH_CPU_SHAPES_H
#define TW_SEARCH_CPU_SHAPES_H

#include <math.h>

#include "search/job.h"

enum {
    TW_SEARCH_FEW_SYMBOLS = 12, /* for which comparing builds a table sooner than scattering does */
    TW_SEARCH_MOST_CHUNK = 2048,  /* patterns that share one building of a table */
    TW_SEARCH_WORTHWHILE_ROWS = 5 /* that an early exit must save */
};

/* A matrix has a stream of stores for each pattern, which the caches must hold. */
static inline int tw_search_most_chunk(const tw_search_job *job) {
    return TW_SEARCH_MOST_CHUNK / (job->matrix ? 4 : 1);
}

/* The most words of a lane. */
static inline int64_t tw_search_words(const tw_search_problem *problem, int32_t longest_piece) {
    const bool cut =
        tw_search_lists_ends(&problem->job->sink) && longest_piece < problem->job->targets.longest;
    const int64_t lead = cut ? TW_CEIL_DIV((int64_t)problem->max_rows + problem->max_bound, 32) : 0;
    return TW_MAX(TW_CEIL_DIV(longest_piece, 32), 1) + lead;
}

/* The most rows of a table: one for each symbol that is there, and one for all that are not. IUPAC
 * codes then have another each. */
static inline int64_t tw_search_table_rows(const tw_search_job *job, int64_t words, int lanes) {
    return (1 + TW_MIN(job->symbol_count, 32 * words * lanes)) +
           (job->corpus.host.iupac ? job->symbol_count : 0);
}

/* By this row, an unrelated stretch of a long text is over the bound in all its columns. */
static inline int32_t tw_search_infix_depth(float steps_per_edit, int32_t bound) {
    return tw_search_depth(steps_per_edit, bound + 5 + (int32_t)sqrtf((float)bound));
}

#endif
