/* Counting by rings: for one edge at a time, the pairs below it.
 *
 * Nodes inside the edge are multiplied out, and nodes outside it are skipped. In the cells that are
 * left, the same is done with each point against the home's ball. That leaves a ring of points as
 * wide as the home, and only they are tested against its 32. */
#ifndef TW_PAIRS_RINGS_H
#define TW_PAIRS_RINGS_H

#include "pairs/meeting.h"

typedef struct tw_ring {
    double edge;
    tw_arc arc;
    /* A point's terms below `inner` put it inside for the whole home, and from `outer` outside. */
    float inner, outer;
} tw_ring;

TW_SHARED tw_ring tw_ring_of(const tw_home *home, double edge) {
    const tw_arc arc = tw_arc_of(edge);
    const tw_range range = tw_range_of(arc, home->radius);
    const tw_ring ring = {edge, arc, range.low > 0 ? (float)(range.low - edge) : -INFINITY,
                          (float)(range.high - edge)};
    return ring;
}

/* A cell that the edge may cross. The terms of a pair add up to chord2 - edge + doubt / 2, give or
 * take doubt / 2: so a negative sum is below the edge, and one from `doubt` on is not. */
typedef struct tw_crossing {
    tw_view view;
    float doubt, inner;
    int first, count;
} tw_crossing;

TW_SHARED tw_crossing tw_crossing_of(const tw_tree *tree, int cell, const tw_home *home,
                                     const tw_ring *ring) {
    const tw_vector way = tw_minus(tw_centre_of(tree, cell), home->centre);
    const double radii = tree->radius[cell] + home->radius;
    const double error = tw_error_bound(ring->arc.chord + 2 * radii, radii);
    const tw_crossing crossing = {{2 * (float)way.x, 2 * (float)way.y, 2 * (float)way.z,
                                   (float)(tw_dot(way, way) - ring->edge + error)},
                                  2 * (float)error,
                                  tw_starts_by_home(tree, cell, home) ? -INFINITY : ring->inner,
                                  tree->first[cell],
                                  tree->count[cell]};
    return crossing;
}

/* For a point that float32 leaves in doubt: a bit for each point of the home that is below the edge
 * from it. */
TW_SHARED uint32_t tw_exactly_below(const tw_pass *pass, int first, int count, int place,
                                    double edge) {
    const tw_vector point = tw_point_at(&pass->others, place);
    uint32_t below = 0;
    for (int i = 0; i < count; i++)
        below |= (uint32_t)(tw_chord2(tw_point_at(&pass->homes, first + i), point) < edge) << i;
    return below;
}

#endif
