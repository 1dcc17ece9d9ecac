/* One group of pieces and the patterns that meet it, on one thread. */
#ifndef TW_SEARCH_CPU_MEETING_H
#define TW_SEARCH_CPU_MEETING_H

#include "search/cpu/descent.h"
#include "search/cpu/roster.h"
#include "search/tray.h"

typedef struct tw_search_meeting {
    tw_search_roster roster;
    const tw_search_job *job;
    const tw_search_group *group;
    tw_search_table table;
    tw_search_tray tray;
    tw_search_carry *carries;
    tw_u32v (*row)[2]; /* the rising and the falling bits of each word */
    bool *live;        /* for each word */
} tw_search_meeting;

static inline tw_search_descent tw_search_descent_of(const tw_search_meeting *meeting,
                                                     const tw_search_pattern *pattern) {
    const tw_edit_job *host = &meeting->job->corpus.host;
    return (tw_search_descent){
        &meeting->table,   host->queries + pattern->symbols * host->symbol_size,
        host->symbol_size, host->swaps,
        -TW_MAX_LENGTH,    TW_MAX_LENGTH};
}

/* Reports what `count` patterns find in a group whose table is built: in global mode, and in the
 * modes where a match may end anywhere. */
typedef void tw_search_meeter(tw_search_meeting *meeting, const tw_search_pattern *const *patterns,
                              int count);
tw_search_meeter TW_SIMD_NAME(tw_search_meet_whole), TW_SIMD_NAME(tw_search_meet_open);

#endif
