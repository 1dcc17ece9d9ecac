/* Counting by rings. The lanes hold the home's points, and each point of a ring is tested against
 * all of them. The signs of the results are a mask of the home: its bits are the count, and its
 * bytes look up sums of weights. A cell with any pair in doubt is done again in float64. */
#include "pairs/cpu/floats.h"
#include "pairs/cpu/kernels.h"
#include "pairs/rings.h"

typedef struct {
    const tw_pass *pass;
    tw_home home;
    tw_views views;
    int64_t subset_weights[TW_FAN / 8][256]; /* of each eight points of the home */
} visit;

/* What a walk has found so far. */
typedef struct {
    int64_t points, weight; /* that are below the edge from the whole home */
    tw_tally tested;
} findings;

static void weigh_subsets(visit *v) {
    for (int point = 0; point < TW_FAN; point++) {
        int64_t *sums = v->subset_weights[point / 8];
        const int bit = 1 << point % 8;
        const int64_t weight = tw_weight_at(&v->pass->homes, v->home.first + point);
        sums[0] = 0;
        for (int subset = 0; subset < bit; subset++)
            sums[bit + subset] = sums[subset] + weight;
    }
}

TW_ALWAYS_INLINE void add_point(const visit *v, int place, uint32_t below, bool weighted,
                                tw_tally *tally) {
    tally->pairs += tw_popcount(below);
    if (!weighted)
        return;
    int64_t weight = 0;
    for (int byte = 0; byte < TW_FAN / 8; byte++)
        weight += v->subset_weights[byte][below >> 8 * byte & 255];
    tally->weight += (tw_wide)weight * tw_weight_at(&v->pass->others, place);
}

static tw_tally test_exactly(const visit *v, const tw_ring *ring, int first, uint32_t in_ring,
                             bool weighted) {
    tw_tally tally = {0};
    for (; in_ring; in_ring &= in_ring - 1) {
        const int place = first + __builtin_ctz(in_ring);
        const uint32_t below =
            tw_exactly_below(v->pass, v->home.first, v->home.count, place, ring->edge);
        add_point(v, place, below & tw_partners(&v->home, place), weighted, &tally);
    }
    return tally;
}

TW_ALWAYS_INLINE tw_tally test_points(const visit *v, const tw_ring *ring,
                                      const tw_crossing *crossing, const tw_views *points,
                                      uint32_t in_ring, bool weighted, bool own_cell) {
    const uint32_t whole_home = tw_low_bits(v->home.count);
    tw_tally tally = {0};
    /* As unsigned words, the sums in doubt are the lowest. */
    tw_u32v lowest = tw_splat(INT32_MAX);
    for (uint32_t rest = in_ring; rest; rest &= rest - 1) {
        const int point = __builtin_ctz(rest);
        uint32_t below = 0;
        for (int vector = 0; vector < TW_CELL_VECTORS; vector++) {
            const tw_f32v sum = tw_terms_with(&v->views, vector, points, point);
            below |= tw_signs(sum) << vector * TW_LANES;
            lowest = tw_lesser(lowest, (tw_u32v)sum);
        }
        below &= own_cell ? tw_low_bits(point) : whole_home;
        add_point(v, crossing->first + point, below, weighted, &tally);
    }
    uint32_t doubt;
    memcpy(&doubt, &crossing->doubt, sizeof doubt);
    if (tw_signs((tw_f32v)(lowest - doubt)))
        return test_exactly(v, ring, crossing->first, in_ring, weighted);
    return tally;
}

TW_ALWAYS_INLINE void cross_cell(const visit *v, const tw_ring *ring, int cell, bool weighted,
                                 findings *found) {
    const tw_tree *tree = &v->pass->others;
    const tw_crossing crossing = tw_crossing_of(tree, cell, &v->home, ring);
    tw_views points;
    tw_view_points(&tree->cells[cell], crossing.view, &points);
    uint32_t inside = 0;
    uint32_t reached = 0;
    for (int vector = 0; vector < TW_CELL_VECTORS; vector++) {
        const tw_f32v terms = tw_vector_at(points.base, vector);
        inside |= tw_signs(terms - crossing.inner) << vector * TW_LANES;
        reached |= tw_signs(terms - (ring->outer + crossing.doubt)) << vector * TW_LANES;
    }
    inside &= tw_low_bits(crossing.count);
    found->points += tw_popcount(inside);
    if (weighted) {
        int64_t weight = 0;
        for (int64_t point = 0; point < TW_FAN; point++)
            weight += tw_weight_at(tree, crossing.first + point) & -((int64_t)inside >> point & 1);
        found->weight += weight;
    }
    const uint32_t in_ring = reached & ~inside & tw_low_bits(crossing.count);
    const tw_tally tested =
        crossing.first == v->home.own
            ? test_points(v, ring, &crossing, &points, in_ring, weighted, true)
            : test_points(v, ring, &crossing, &points, in_ring, weighted, false);
    found->tested = tw_plus(found->tested, tested);
}

/* Takes the children of a node that are inside the edge, and returns those that it may cross. */
TW_ALWAYS_INLINE uint32_t sift(const visit *v, const tw_ring *ring, int node, bool weighted,
                               findings *found) {
    const tw_tree *tree = &v->pass->others;
    const int first = tree->child[node];
    const int children = tree->children[node];
    uint32_t crossed = 0;
    int points = 0;
    int64_t weight = 0;
    for (int i = 0; i < TW_FAN; i++) {
        const tw_standing standing = tw_standing_of(tree, first + i, &v->home, ring->chord);
        const int inside = standing.inside & (i < children);
        crossed |= (uint32_t)(standing.reached & !standing.inside) << i;
        points += tree->count[first + i] & -inside;
        weight += weighted ? tree->weight[first + i] & -(int64_t)inside : 0;
    }
    found->points += points;
    found->weight += weight;
    return crossed & tw_low_bits(children);
}

TW_ALWAYS_INLINE void walk(const visit *v, int region, tw_span straddled, tw_account account,
                           bool weighted) {
    const tw_tree *tree = &v->pass->others;
    for (int edge = straddled.from; edge < straddled.to; edge++) {
        const tw_ring ring = tw_ring_of(&v->home, v->pass->edges[edge]);
        findings found = {0};
        for (uint32_t bunches = sift(v, &ring, region, weighted, &found); bunches;
             bunches &= bunches - 1) {
            const int bunch = tree->child[region] + __builtin_ctz(bunches);
            for (uint32_t cells = sift(v, &ring, bunch, weighted, &found); cells;
                 cells &= cells - 1)
                cross_cell(v, &ring, tree->child[bunch] + __builtin_ctz(cells), weighted, &found);
        }
        tw_credit_below(account, edge, edge + 1,
                        tw_plus(found.tested, tw_pairs_with(&v->home, found.points, found.weight)));
    }
}

static void walk_plain(void *state, int region, tw_span straddled, tw_account account) {
    walk(state, region, straddled, account, false);
}

static void walk_weighted(void *state, int region, tw_span straddled, tw_account account) {
    walk(state, region, straddled, account, true);
}

void TW_SIMD_NAME(tw_pairs_rings)(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const tw_cpu_pass *work = shared;
    visit v;
    v.pass = &work->pass;
    for (int cell = (int)first; cell < end; cell++) {
        v.home = tw_home_of(v.pass, cell);
        tw_view_home(&v.pass->homes.cells[cell], 1, &v.views);
        if (work->weighted)
            weigh_subsets(&v);
        tw_visit_regions(v.pass, &v.home, work->weighted ? walk_weighted : walk_plain, &v);
    }
}
