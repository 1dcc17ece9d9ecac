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

/* No point of the home's own cell pairs with all of it. */
TW_SHARED float tw_inner_for(const tw_tree *tree, int cell, const tw_home *home,
                             const tw_ring *ring) {
    return tw_starts_by_home(tree, cell, home) ? -INFINITY : ring->inner;
}

TW_SHARED tw_crossing tw_crossing_of(const tw_tree *tree, int cell, const tw_home *home,
                                     const tw_ring *ring) {
    const tw_vector way = tw_minus(tw_centre_of(tree, cell), home->centre);
    const double radii = tree->radius[cell] + home->radius;
    const double error = tw_error_bound(ring->arc.chord + 2 * radii, radii);
    const tw_crossing crossing = {{2 * (float)way.x, 2 * (float)way.y, 2 * (float)way.z,
                                   (float)(tw_dot(way, way) - ring->edge + error)},
                                  2 * (float)error,
                                  tw_inner_for(tree, cell, home, ring),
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

/* At the rim of a tight cluster a cell has some of its points, and some from far away. That cell's
 * rings would hold the whole cluster, and its error bound put most pairs in doubt. So against a
 * much smaller ball, the points of the wider one are taken singly, in float64. */
TW_SHARED bool tw_is_narrow_bunch(const tw_tree *tree, int bunch, const tw_home *home) {
    return 32 * tree->radius[bunch] < home->radius;
}

TW_SHARED bool tw_is_wide_cell(const tw_tree *tree, int cell, const tw_home *home,
                               const tw_ring *ring) {
    return tree->radius[cell] > TW_MAX(16 * home->radius, 5 * ring->arc.chord);
}

TW_SHARED tw_home tw_lone_point(const tw_tree *tree, int place, bool weighted) {
    const tw_home point = {tw_point_at(tree, place),
                           TW_LEAST_RADIUS,
                           weighted ? tw_weight_at(tree, place) : 0,
                           0,
                           place,
                           1,
                           0,
                           -TW_FAN};
    return point;
}

/* The pairs of a lone point with a cell that are below the edge. */
TW_SHARED tw_tally tw_point_with_cell(const tw_home *point, const tw_tree *tree, int cell,
                                      const tw_ring *ring) {
    const tw_standing standing = tw_standing_of(tree, cell, point, ring->arc);
    if (standing.inside)
        return tw_pairs_with(point, tree->count[cell], tree->weight[cell]);
    int count = 0;
    int64_t weight = 0;
    for (int i = 0; standing.reached && i < tree->count[cell]; i++) {
        const int place = tree->first[cell] + i;
        const bool below = tw_chord2(tw_point_at(tree, place), point->centre) < ring->edge;
        count += below;
        weight += point->weight ? below * tw_weight_at(tree, place) : 0;
    }
    return tw_pairs_with(point, count, weight);
}

TW_SHARED tw_tally tw_point_with_bunch(const tw_home *point, const tw_tree *tree, int bunch,
                                       const tw_ring *ring) {
    const tw_standing standing = tw_standing_of(tree, bunch, point, ring->arc);
    if (standing.inside)
        return tw_pairs_with(point, tree->count[bunch], tree->weight[bunch]);
    tw_tally tally = {0, 0};
    for (int i = 0; standing.reached && i < tree->children[bunch]; i++)
        tally = tw_plus(tally, tw_point_with_cell(point, tree, tree->child[bunch] + i, ring));
    return tally;
}

#endif
