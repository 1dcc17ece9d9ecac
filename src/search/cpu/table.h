/* The pieces of one vector, and for each symbol the columns of theirs that differ from it. */
#ifndef TW_SEARCH_CPU_TABLE_H
#define TW_SEARCH_CPU_TABLE_H

#include "search/cpu/lanes.h"
#include "search/cpu/shapes.h"

enum { TW_SEARCH_MOST_LANES = 4 * TW_LANES };

typedef struct tw_search_group {
    int64_t first; /* piece */
    int32_t lanes, bits;
    tw_search_outline outline;
    int32_t first_target, last_target; /* the lowest and the highest */
    bool consecutive;                  /* whether it is full, of targets that follow each other */
} tw_search_group;

typedef struct tw_search_table {
    int32_t words;
    int32_t leads[TW_SEARCH_MOST_LANES],
        columns[TW_SEARCH_MOST_LANES]; /* the latter with the lead */
    tw_u32v *rows;
    /* Where the words of a pattern's symbol start in the rows. At 0 all columns differ. */
    const uint32_t *start_of;
    uint32_t *own_starts; /* the same by equality */
    uint32_t iupac_starts[256];
    uint32_t *present; /* the symbols that have an own row */
    int32_t present_count;
} tw_search_table;

/* The table has its memory, in which `own_starts` were zero at first. */
void TW_SIMD_NAME(tw_search_build_table)(const tw_search_problem *problem,
                                         const tw_search_group *group, tw_search_table *table);

#endif
