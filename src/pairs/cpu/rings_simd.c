/* Counting by rings. The points of a ring are packed onto a stack, so that every lane has one to
 * test against the 32 of the home. A lane gathers the signs of its results into a mask of the home:
 * its bits are the count, and its bytes look up sums of weights. */
#include "pairs/cpu/floats.h"
#include "pairs/cpu/kernels.h"
#include "pairs/rings.h"
#include "primitive/append.h"

/* The points that are tested together, and the most that wait. Tests come in long runs, because
 * the branch that starts one cannot be predicted. */
enum { BATCH_VECTORS = 2, BATCH = BATCH_VECTORS * TW_LANES, ROOM = 256 };

typedef struct {
    const tw_pass *pass;
    bool weighted;
    tw_home home;
    tw_view views[TW_FAN];
    int64_t subset_weights[TW_FAN / 8][256]; /* of each eight points of the home */
    struct {
        float x[ROOM], y[ROOM], z[ROOM], base[ROOM];
        int32_t place[ROOM];
    } stack;
} visit;

/* One edge through one region. */
typedef struct {
    tw_ring ring;
    int waiting;
    float doubt;            /* the widest of any cell so far, which serves for all */
    int64_t points, weight; /* that are below the edge from the whole home */
    tw_tally tested;
} walk;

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

#define WITH_SIGN(rest, sum, sign) ((rest) | ((sum) & (sign)))

/* Gives each point of some vectors its mask. Returns a bit for each that is in doubt. */
TW_ALWAYS_INLINE uint32_t make_masks(const visit *v, int vectors, int first, float doubt,
                                     uint32_t masks[BATCH]) {
    tw_views points[BATCH_VECTORS];
    tw_u32v below[BATCH_VECTORS] = {0};
    tw_u32v lowest[BATCH_VECTORS]; /* as unsigned words, the sums in doubt are the lowest */
    for (int k = 0; k < vectors; k++) {
        points[k] =
            (tw_views){tw_floats_at(v->stack.x + first, k), tw_floats_at(v->stack.y + first, k),
                       tw_floats_at(v->stack.z + first, k), tw_floats_at(v->stack.base + first, k)};
        lowest[k] = tw_splat(0x7FFF7FFF);
    }
    /* The high half of a sum has its sign and tells if it is in doubt, so two share a word. */
#pragma GCC unroll 4
    for (int i = 0; i < TW_FAN / 2; i++) {
        for (int k = 0; k < vectors; k++) {
            const tw_u32v sums =
                tw_high_halves((tw_u32v)tw_terms_with(&v->views[i], points[k]),
                               (tw_u32v)tw_terms_with(&v->views[i + TW_FAN / 2], points[k]));
            below[k] = TW_LOGIC(WITH_SIGN, below[k] >> 1, sums, tw_splat(0x80008000));
            lowest[k] = tw_lesser_halves(lowest[k], sums);
        }
    }
    memcpy(masks, below, sizeof below);
    const tw_u32v doubts = (tw_u32v)((tw_f32v){0} + doubt);
    uint32_t doubtful = 0;
    for (int k = 0; k < vectors; k++) {
        doubtful |= tw_signs((tw_f32v)(tw_lesser_halves(lowest[k], lowest[k] << 16) - doubts))
                    << k * TW_LANES;
    }
    return doubtful;
}

/* Tests the top `count` points of the stack, which are a whole batch unless they are its last. */
TW_ALWAYS_INLINE void test_batch(const visit *v, walk *w, int count, bool weighted) {
    const int first = w->waiting -= count;
    const int32_t *places = v->stack.place + first;
    uint32_t masks[BATCH];
    const uint32_t doubtful = count <= TW_LANES
                                  ? make_masks(v, 1, first, w->doubt, masks)
                                  : make_masks(v, BATCH_VECTORS, first, w->doubt, masks);
    for (uint32_t rest = doubtful & tw_low_bits(count); rest; rest &= rest - 1)
        masks[__builtin_ctz(rest)] = tw_exactly_below(v->pass, v->home.first, v->home.count,
                                                      places[__builtin_ctz(rest)], w->ring.edge);
    for (int i = 0; i < BATCH; i++)
        masks[i] &= tw_partners(&v->home, places[i]) & -(uint32_t)(i < count);
    uint64_t twos[BATCH / 2];
    memcpy(twos, masks, sizeof twos);
    for (int i = 0; i < BATCH / 2; i++)
        w->tested.pairs += __builtin_popcountll(twos[i]);
    tw_wide products = 0;
    for (int i = 0; weighted && i < count; i++) {
        int64_t weight = 0;
        for (int byte = 0; byte < TW_FAN / 8; byte++)
            weight += v->subset_weights[byte][masks[i] >> 8 * byte & 255];
        products += (tw_wide)weight * tw_weight_at(&v->pass->others, places[i]);
    }
    w->tested.weight += products;
}

TW_ALWAYS_INLINE void cross_cell(visit *v, walk *w, int cell, tw_crossing crossing, bool weighted) {
    static const uint32_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const tw_tree *tree = &v->pass->others;
    const uint32_t real = ~0U >> (TW_FAN - crossing.count);
    w->doubt = TW_MAX(w->doubt, crossing.doubt);
    uint32_t all_inside = 0;
    for (int vector = 0; vector < TW_CELL_VECTORS; vector++) {
        const int shift = vector * TW_LANES;
        const tw_views points = tw_point_views(&tree->cells[cell], vector, crossing.view);
        const uint32_t inside = tw_lanes_below(points.base, crossing.inner);
        const uint32_t in_ring =
            tw_lanes_below(points.base, w->ring.outer + crossing.doubt) & ~inside & real >> shift;
        const int top = w->waiting;
        tw_append_alike(v->stack.x + top, (tw_u32v)points.x, in_ring);
        tw_append_alike(v->stack.y + top, (tw_u32v)points.y, in_ring);
        tw_append_alike(v->stack.z + top, (tw_u32v)points.z, in_ring);
        tw_append_alike(v->stack.base + top, (tw_u32v)points.base, in_ring);
        tw_append_alike(v->stack.place + top, tw_load(lanes) + (uint32_t)(crossing.first + shift),
                        in_ring);
        w->waiting += tw_popcount(in_ring);
        all_inside |= inside << shift & real;
    }
    w->points += tw_popcount(all_inside);
    int64_t weight = 0;
    for (int64_t point = 0; weighted && point < TW_FAN; point++)
        weight += tw_weight_at(tree, crossing.first + point) & -((int64_t)all_inside >> point & 1);
    w->weight += weight;
    if (w->waiting > ROOM - TW_FAN)
        while (w->waiting >= BATCH)
            test_batch(v, w, BATCH, weighted);
}

/* Takes the children of a node that are inside the edge, and returns those that it may cross. */
TW_ALWAYS_INLINE uint32_t sift(const visit *v, walk *w, int node, bool weighted) {
    const tw_tree *tree = &v->pass->others;
    const int first = tree->child[node];
    const int children = tree->children[node];
    uint32_t crossed = 0;
    int points = 0;
    int64_t weight = 0;
    for (int i = 0; i < TW_FAN; i++) {
        const tw_standing standing = tw_standing_of(tree, first + i, &v->home, w->ring.arc);
        const int inside = standing.inside & (i < children);
        crossed |= (uint32_t)(standing.reached & !standing.inside) << i;
        points += tree->count[first + i] & -inside;
        weight += weighted ? tree->weight[first + i] & -(int64_t)inside : 0;
    }
    w->points += points;
    w->weight += weight;
    return crossed & tw_low_bits(children);
}

static tw_tally with_narrow_bunch(const visit *v, tw_ring ring, int bunch) {
    tw_tally tally = {0};
    for (int i = 0; i < v->home.count; i++) {
        const tw_home point = tw_lone_point(&v->pass->homes, v->home.first + i, v->weighted);
        tally = tw_plus(tally, tw_point_with_bunch(&point, &v->pass->others, bunch, &ring));
    }
    return tally;
}

static tw_tally with_wide_cell(const visit *v, tw_ring ring, int cell) {
    const tw_tree *tree = &v->pass->others;
    tw_tally tally = {0};
    for (int i = 0; i < tree->count[cell]; i++) {
        const tw_home point = tw_lone_point(tree, tree->first[cell] + i, v->weighted);
        tally = tw_plus(tally, tw_point_with_cell(&point, &v->pass->homes, v->home.cell, &ring));
    }
    return tally;
}

TW_ALWAYS_INLINE void cross_bunch(visit *v, walk *w, int bunch, bool weighted) {
    const tw_tree *tree = &v->pass->others;
    if (__builtin_expect(tw_is_narrow_bunch(tree, bunch, &v->home), 0)) {
        w->tested = tw_plus(w->tested, with_narrow_bunch(v, w->ring, bunch));
        return;
    }
    const int first = tree->child[bunch];
    uint32_t cells = sift(v, w, bunch, weighted);
    if (!cells)
        return;
    /* Vectors make these for all the cells sooner than plain code would for a few. */
    struct {
        float x[TW_FAN], y[TW_FAN], z[TW_FAN], base[TW_FAN], doubt[TW_FAN];
    } all;
    for (int i = 0; i < TW_FAN; i++) {
        const tw_crossing crossing = tw_crossing_of(tree, first + i, &v->home, &w->ring);
        all.x[i] = crossing.view.x;
        all.y[i] = crossing.view.y;
        all.z[i] = crossing.view.z;
        all.base[i] = crossing.view.base;
        all.doubt[i] = crossing.doubt;
    }
    for (; cells; cells &= cells - 1) {
        const int i = __builtin_ctz(cells);
        const int cell = first + i;
        const tw_crossing crossing = {{all.x[i], all.y[i], all.z[i], all.base[i]},
                                      all.doubt[i],
                                      tw_inner_for(tree, cell, &v->home, &w->ring),
                                      tree->first[cell],
                                      tree->count[cell]};
        if (__builtin_expect(tw_is_wide_cell(tree, cell, &v->home, &w->ring), 0))
            w->tested = tw_plus(w->tested, with_wide_cell(v, w->ring, cell));
        else
            cross_cell(v, w, cell, crossing, weighted);
    }
}

TW_ALWAYS_INLINE tw_tally count_below(visit *v, int region, int edge, bool weighted) {
    walk w = {.ring = tw_ring_of(&v->home, v->pass->edges[edge])};
    for (uint32_t bunches = sift(v, &w, region, weighted); bunches; bunches &= bunches - 1)
        cross_bunch(v, &w, v->pass->others.child[region] + __builtin_ctz(bunches), weighted);
    while (w.waiting)
        test_batch(v, &w, TW_MIN(w.waiting, BATCH), weighted);
    return tw_plus(w.tested, tw_pairs_with(&v->home, w.points, w.weight));
}

static void count_region(void *state, int region, tw_span straddled, tw_account account) {
    visit *v = state;
    for (int edge = straddled.to - 1; edge >= straddled.from; edge--) {
        const tw_tally below =
            v->weighted ? count_below(v, region, edge, true) : count_below(v, region, edge, false);
        if (!below.pairs) /* nor can any be below a lower edge */
            return;
        tw_credit_below(account, edge, edge + 1, below);
    }
}

void TW_SIMD_NAME(tw_pairs_rings)(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const tw_cpu_pass *work = shared;
    visit v = {.pass = &work->pass, .weighted = work->weighted};
    for (int cell = (int)first; cell < end; cell++) {
        v.home = tw_home_of(v.pass, cell);
        for (int point = 0; point < TW_FAN; point++)
            v.views[point] = tw_home_view(&v.pass->homes.cells[cell], point, 1);
        if (work->weighted)
            weigh_subsets(&v);
        tw_visit_regions(v.pass, &v.home, count_region, &v);
    }
}
