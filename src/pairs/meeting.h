/* What can be proved of the pairs between one cell, the home, and a node of a tree: whether an edge
 * passes among them, and how far float32 may be wrong about one of them. */
#ifndef TW_PAIRS_MEETING_H
#define TW_PAIRS_MEETING_H

#include "pairs/tally.h"
#include "pairs/tree/tree.h"

/* The edges from `from` up to `to`. */
typedef struct tw_span {
    int from, to;
} tw_span;

/* One pass of every home over a tree, for some of the edges. */
typedef struct tw_pass {
    tw_tree homes, others;
    bool same;
    const double *edges;
    tw_span span;
    tw_ledger ledger;
} tw_pass;

typedef struct tw_home {
    tw_vector centre;
    double radius;
    int64_t weight;
    int cell, first, count, patch;
    /* Within one catalogue a home meets only later points, which lie beyond this place. Between two
     * catalogues it is -TW_FAN. */
    int own;
} tw_home;

TW_SHARED tw_home tw_home_of(const tw_pass *pass, int cell) {
    const tw_tree *tree = &pass->homes;
    const tw_home home = {tw_centre_of(tree, cell), tree->radius[cell],
                          tree->weight[cell],       cell,
                          tree->first[cell],        tree->count[cell],
                          tree->patch[cell],        pass->same ? tree->first[cell] : -TW_FAN};
    return home;
}

/* A bit for each point of the home that pairs with the other tree's point at `place`. */
TW_SHARED uint32_t tw_partners(const tw_home *home, int place) {
    const int partners = TW_MIN(place - home->own, home->count);
    return ~0U >> ((TW_FAN - partners) & (TW_FAN - 1)) & -(uint32_t)(partners > 0);
}

TW_SHARED bool tw_is_before(const tw_tree *tree, int node, const tw_home *home) {
    return tree->first[node] + tree->count[node] <= home->own;
}

/* Only some of the pairs with such a node count, so they cannot be multiplied out. */
TW_SHARED bool tw_starts_by_home(const tw_tree *tree, int node, const tw_home *home) {
    return tree->first[node] <= home->own;
}

TW_SHARED tw_tally tw_pairs_with(const tw_home *home, int64_t count, int64_t weight) {
    const tw_tally tally = {count * home->count, (tw_wide)weight * home->weight};
    return tally;
}

/* The first edge of a span that is above a squared chord, or the end of the span. */
TW_SHARED int tw_slot_of(const double *edges, tw_span span, double chord2) {
    int slot = span.from;
    for (int rest = span.to - span.from; rest > 0; rest /= 2)
        slot += edges[slot + rest / 2] <= chord2 ? rest - rest / 2 : 0;
    return slot;
}

/* An angle t, as its chord 2 sin(t/2) and the cosine of t/2. */
typedef struct tw_arc {
    double chord, cosine;
} tw_arc;

/* The terms of 2^-46 here are for float64's rounding, and for points being not quite on the sphere.
 */
TW_SHARED tw_arc tw_arc_of(double chord2) {
    const tw_arc arc = {sqrt(chord2), sqrt(TW_MAX(1 - chord2 / 4, 0) + 0x1p-46)};
    return arc;
}

/* Bounds on the chord of an arc whose ends move by chords that add up to `radii`. They come from
 * the sine of a sum, and past 90 degrees are much closer than chord + radii and chord - radii. */
TW_SHARED double tw_longest(tw_arc arc, double radii) {
    return arc.chord + 0x1p-46 + arc.cosine * radii;
}

TW_SHARED double tw_shortest(tw_arc arc, double radii) {
    return arc.chord - 0x1p-46 - (arc.cosine + arc.chord / 4 * radii) * radii;
}

/* The squared chords between a home and a node lie strictly below `high`, and from `low` on. */
typedef struct tw_range {
    double low, high;
} tw_range;

TW_SHARED tw_range tw_range_of(tw_arc apart, double radii) {
    const double shortest = TW_MAX(tw_shortest(apart, radii), 0);
    const tw_range range = {shortest * shortest,
                            tw_longest(apart, radii) * tw_longest(apart, radii)};
    return range;
}

/* The edges of a span that may pass among a node's pairs. The pairs are all at or above the earlier
 * edges, and all below the later ones. */
TW_SHARED tw_span tw_straddled(const tw_pass *pass, const tw_home *home, int node, tw_span span) {
    const tw_tree *tree = &pass->others;
    const tw_range range = tw_range_of(tw_arc_of(tw_chord2(tw_centre_of(tree, node), home->centre)),
                                       tree->radius[node] + home->radius);
    span.from = tw_is_before(tree, node, home) ? span.to : tw_slot_of(pass->edges, span, range.low);
    if (!tw_starts_by_home(tree, node, home))
        span.to = tw_slot_of(pass->edges, span, range.high);
    return span;
}

/* The slot of a pair in float64. Where a table cannot be used, most pairs are outside its window.
 */
TW_SHARED int tw_exact_slot(const tw_pass *pass, tw_span straddled, int own_place, int place) {
    const double chord2 =
        tw_chord2(tw_point_at(&pass->homes, own_place), tw_point_at(&pass->others, place));
    if (chord2 < pass->edges[straddled.from])
        return straddled.from;
    return chord2 < pass->edges[straddled.to - 1] ? tw_slot_of(pass->edges, straddled, chord2)
                                                  : straddled.to;
}

/* How a node stands to a single edge. That takes no square root. */
typedef struct tw_standing {
    bool reached; /* some pairs may be below it */
    bool inside;  /* all are */
} tw_standing;

TW_SHARED tw_standing tw_standing_of(const tw_tree *tree, int node, const tw_home *home,
                                     tw_arc edge) {
    const double apart2 = tw_chord2(tw_centre_of(tree, node), home->centre);
    const double radii = tree->radius[node] + home->radius;
    const double longest = tw_longest(edge, radii);
    const double shortest = tw_shortest(edge, radii);
    const tw_standing standing = {
        (bool)((apart2 < longest * longest) & !tw_is_before(tree, node, home)),
        (bool)((apart2 < shortest * fabs(shortest)) & !tw_starts_by_home(tree, node, home))};
    return standing;
}

/* The last edge of a pass. */
TW_SHARED tw_arc tw_reach_of(const tw_pass *pass) {
    return tw_arc_of(pass->edges[pass->span.to - 1]);
}

/* With a and b the offsets of two points in their cells, and d the way from a's centre to b's,
 *
 *     chord2 = d.d + (b.b + 2 d.b) + (a.a - 2 a.(d + b)).
 *
 * The first term stays in float64 until an edge has been taken from it, and is then the base. Take
 * `radii`, the sum of the cells' radii, times `reach`, which is at least |d| + radii, as the unit.
 * The base and each bracket are then at most 2, and float32 is out by these multiples of 2^-24:
 *
 *      2  the base, rounded once
 *      8  the first bracket's products, with three roundings each, and one more if it is scaled
 *     10  the second's: a, its scale, d + b twice, and the product
 *     10  three additions within the first bracket, and that of the base
 *     24  four additions of the rest, whose sums are at most 6
 *
 * That is under 2^-18, fused or not. The second term here covers float64's own rounding. */
TW_SHARED double tw_error_bound(double reach, double radii) {
    return reach * (0x1p-18 * radii + 0x1p-49 * reach);
}

/* A cell as the home sees it: 2d, and what is to be added to each of its points' terms. */
typedef struct __attribute__((aligned(16))) tw_view {
    float x, y, z, base;
} tw_view;

/* A point of that cell, from b and b.b: d + b, and base + b.b + 2 d.b. */
TW_SHARED tw_view tw_point_view(tw_view view, tw_view b) {
    const float rest = fmaf(view.y, b.y, fmaf(view.z, b.z, b.base));
    const tw_view point = {fmaf(view.x, 0.5F, b.x), fmaf(view.y, 0.5F, b.y),
                           fmaf(view.z, 0.5F, b.z), fmaf(view.x, b.x, rest) + view.base};
    return point;
}

/* A point of the home: -2a and a.a, times `scale`. */
TW_SHARED tw_view tw_home_view(const tw_cell *cell, int point, float scale) {
    const tw_view view = {-2 * scale * cell->x[point], -2 * scale * cell->y[point],
                          -2 * scale * cell->z[point], scale * cell->square[point]};
    return view;
}

/* The sum of a pair's terms. */
TW_SHARED float tw_pair_terms(tw_view home, tw_view point) {
    const float rest = fmaf(home.z, point.z, home.base + point.base);
    return fmaf(home.x, point.x, fmaf(home.y, point.y, rest));
}

#endif
