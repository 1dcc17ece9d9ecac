#include "pairs/lookup.h"

/* Edges are this many entries apart, so that none is in doubt in the entry of the next. */
static const double least_gap = 1.26;

/* Any narrower, and float64 could not place an edge to a key, or float32 hold the scale. */
static double narrowest_entry(double edge) {
    return TW_MAX(0x1p-28 * edge, 0x1p-90);
}

/* The first edge has an entry before it, and the last one after it. */
static double entries_for(double range, double width) {
    return range / width + 4;
}

tw_window tw_next_window(const double *edges, tw_span span, int most) {
    const double low = edges[span.from];
    double width = INFINITY;
    int to = span.from + 1;
    for (; to < span.to && to - span.from < most; to++) {
        const double narrower = TW_MIN(width, (edges[to] - edges[to - 1]) / least_gap);
        if (narrower < narrowest_entry(edges[to]) ||
            entries_for(edges[to] - low, narrower) > TW_ENTRIES)
            break;
        width = narrower;
    }
    if (to == span.from + 1)
        width = TW_MAX(low, narrowest_entry(low));
    return (tw_window){.span = {span.from, to},
                       .origin = low - width,
                       .scale = (float)((1 << TW_ENTRY_BITS) / width),
                       .entries = (int)entries_for(edges[to - 1] - low, width)};
}

void tw_fill_table(const tw_window *window, const double *edges, int32_t *table) {
    const int count = window->span.to - window->span.from;
    int passed = 0;
    int last_passed = -TW_MOST_DOUBT;
    for (int entry = 0; entry < window->entries; entry++) {
        const int start = entry << TW_ENTRY_BITS;
        const double next =
            passed < count ? (edges[window->span.from + passed] - window->origin) * window->scale
                           : INFINITY;
        if (next < start + (1 << TW_ENTRY_BITS)) {
            last_passed = (int)next;
            passed++;
        }
        table[entry] = (passed << TW_SLOT_SHIFT) - TW_MAX(last_passed, start - TW_MOST_DOUBT);
    }
}
