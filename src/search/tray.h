/* A thread's keys on their way to a list in host memory, so that threads seldom meet at its count.
 */
#ifndef TW_SEARCH_TRAY_H
#define TW_SEARCH_TRAY_H

#include <string.h>

#include "search/sink.h"

typedef struct tw_search_tray {
    unsigned long long count;
    uint64_t keys[255];
} tw_search_tray;

static inline void tw_search_flush(const tw_search_list *list, tw_search_tray *tray) {
    if (!tray->count)
        return;
    const unsigned long long first = TW_SEARCH_ADD(list->count, tray->count);
    if (first + tray->count <= list->capacity)
        memcpy(list->keys + first, tray->keys, tray->count * sizeof *tray->keys);
    tray->count = 0;
}

static inline void tw_search_add(const tw_search_list *list, tw_search_tray *tray, uint64_t key) {
    tray->keys[tray->count++] = key;
    if (tray->count == TW_COUNT(tray->keys))
        tw_search_flush(list, tray);
}

/* Gives a candidate to a sink in host memory. In a matrix, any distance over the bound will do for
 * one that is. */
static inline void tw_search_report(const tw_search_sink *sink, tw_search_tray *tray,
                                    const tw_search_pattern *pattern, int64_t target, int32_t end,
                                    int32_t distance) {
    uint64_t key;
    if (sink->matrix)
        tw_search_write(sink->matrix, sink->distance_size,
                        pattern->query * sink->matrix_columns + target,
                        TW_MIN(distance, sink->bounds[pattern->query] + 1));
    else if (tw_search_admit(sink, pattern, target, end, distance, &key))
        tw_search_add(&sink->hits, tray, key);
}

#endif
