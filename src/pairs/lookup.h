/* Counting by lookup: each pair finds its bin in a table, however many edges cross its cells.
 *
 * A squared chord becomes an integer key, whose high bits pick an entry of the table. The entries
 * are so narrow that at most one edge is near each. Adding the entry to the key compares it with
 * that edge: the high bits of the sum are the slot, and the low bits say how far the key is past
 * the edge. Edges that one table cannot separate are taken in several windows, a pass for each. */
#ifndef TW_PAIRS_LOOKUP_H
#define TW_PAIRS_LOOKUP_H

#include "pairs/meeting.h"

enum {
    TW_ENTRIES = 4096, /* at most, in a table */
    TW_ENTRY_BITS = 16,
    TW_SLOT_SHIFT = TW_ENTRY_BITS + 1,
    TW_PAST_EDGE = (1 << TW_SLOT_SHIFT) - 1,
    TW_MOST_DOUBT = 1 << 14 /* keys past an edge */
};

typedef struct tw_window {
    tw_span span;
    double origin; /* the squared chord of key 0 */
    float scale;   /* keys to a unit of squared chord */
    int entries;
    const int32_t *table;
} tw_window;

/* The longest window of at most `most` edges at the start of a span. It has no table yet. */
tw_window tw_next_window(const double *edges, tw_span span, int most);
void tw_fill_table(const tw_window *window, const double *edges, int32_t *table);

/* A cell that edges may cross. A pair's key is `base` plus its scaled terms. That is above its true
 * key, by less than `doubt`. If `doubt` is over TW_MOST_DOUBT, float64 must decide every pair. */
typedef struct tw_tile {
    tw_view view;
    int base, doubt;
} tw_tile;

TW_SHARED tw_tile tw_tile_of(const tw_tree *tree, int cell, const tw_home *home,
                             const tw_window *window) {
    const tw_vector way = tw_minus(tw_centre_of(tree, cell), home->centre);
    const double apart2 = tw_dot(way, way);
    const double radii = tree->radius[cell] + home->radius;
    const tw_arc apart = tw_arc_of(apart2);
    const tw_range range = tw_range_of(apart, radii);
    /* The keys added here cover those that are lost in making integers. */
    const double error = tw_error_bound(apart.chord + radii, radii) * window->scale + 2;
    tw_tile tile = {{2 * (float)way.x, 2 * (float)way.y, 2 * (float)way.z, 0}, 0, 2 * TW_PAST_EDGE};
    const double breadth = TW_MAX(range.high, window->origin) - TW_MIN(range.low, window->origin);
    if (2 * error + 2 < TW_MOST_DOUBT && breadth * window->scale < 0x1.fp30) {
        tile.base = (int)((apart2 - window->origin) * window->scale + error);
        tile.doubt = (int)(2 * error + 2);
    }
    return tile;
}

/* The home is scaled already, so of a point only the base has to be. */
TW_SHARED tw_view tw_scaled(tw_view point, const tw_window *window) {
    point.base *= window->scale;
    return point;
}

TW_SHARED int tw_last_key(const tw_window *window) {
    return (window->entries << TW_ENTRY_BITS) - 1;
}

#endif
