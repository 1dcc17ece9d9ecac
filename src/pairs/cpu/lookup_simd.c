/* Counting by lookup. Vectors make the keys of all the pairs of two cells. Plain code then looks
 * them up and adds to the bins, which gathers and scatters would do no faster. */
#include "pairs/cpu/floats.h"
#include "pairs/cpu/kernels.h"

typedef struct {
    const tw_cpu_pass *work;
    tw_cpu_bins *bins;
    tw_home home;
    tw_views views;
    int64_t weights[TW_FAN];
} visit;

static void make_keys(const visit *v, int cell, const tw_tile *tile, int32_t keys[][TW_FAN]) {
    const tw_window *window = &v->work->window;
    const tw_tree *tree = &v->work->pass.others;
    tw_views points;
    tw_view_points(&tree->cells[cell], tile->view, &points);
    for (int point = 0; point < TW_FAN; point++)
        points.base[point] *= window->scale;
    const tw_u32v last = tw_splat((uint32_t)tw_last_key(window));
    for (int point = 0; point < TW_FAN; point++) {
        for (int vector = 0; vector < TW_CELL_VECTORS; vector++) {
            const tw_f32v terms = tw_terms_with(&v->views, vector, &points, point);
            const tw_i32v key = __builtin_convertvector(terms, tw_i32v) + tile->base;
            ((tw_i32v *)keys[point])[vector] =
                (tw_i32v)tw_lesser((tw_u32v)(key & ~(key >> 31)), last);
        }
    }
}

static int exact_bin(const visit *v, tw_span straddled, int own_point, int place) {
    const tw_pass *pass = &v->work->pass;
    const double chord2 = tw_chord2(tw_point_at(&pass->homes, v->home.first + own_point),
                                    tw_point_at(&pass->others, place));
    return tw_slot_of(pass->edges, straddled, chord2) - pass->span.from;
}

TW_ALWAYS_INLINE void count_cell(const visit *v, int cell, tw_span straddled, bool weighted) {
    const tw_tree *tree = &v->work->pass.others;
    const int32_t *table = v->work->window.table;
    const tw_tile tile = tw_tile_of(tree, cell, &v->home, &v->work->window);
    tw_cpu_bins *bins = v->bins;
    _Alignas(tw_i32v) int32_t keys[TW_FAN][TW_FAN];
    if (tile.doubt <= TW_MOST_DOUBT)
        make_keys(v, cell, &tile, keys);
    else
        memset(keys, 0, sizeof keys);

    for (int point = 0; point < tree->count[cell]; point++) {
        const int place = tree->first[cell] + point;
        const int partners = tw_popcount(tw_partners(&v->home, place));
        const int64_t weight = weighted ? tw_weight_at(tree, place) : 0;
#pragma GCC unroll 4
        for (int i = 0; i < partners; i++) {
            const uint32_t key = (uint32_t)keys[point][i];
            const uint32_t sum = key + (uint32_t)table[key >> TW_ENTRY_BITS];
            uint32_t bin = sum >> TW_SLOT_SHIFT;
            if (__builtin_expect((int)(sum & TW_PAST_EDGE) < tile.doubt, 0))
                bin = (uint32_t)exact_bin(v, straddled, i, place);
            bins->pairs[bin]++;
            if (weighted)
                bins->weights[bin] += (unsigned __int128)((tw_wide)weight * v->weights[i]);
        }
    }
}

/* Returns the edges that may cross a node. If there are none, it has been counted. */
static tw_span settle(const visit *v, int node, tw_span span) {
    const tw_pass *pass = &v->work->pass;
    span = tw_straddled(pass, &v->home, node, span);
    if (span.from == span.to && !tw_is_before(&pass->others, node, &v->home)) {
        const tw_tally all =
            tw_pairs_with(&v->home, pass->others.count[node], pass->others.weight[node]);
        v->bins->pairs[span.to - pass->span.from] += (uint32_t)all.pairs;
        v->bins->weights[span.to - pass->span.from] += (unsigned __int128)all.weight;
    }
    return span;
}

/* Pairs above the last straddled edge are left to be multiplied out with the whole region. */
static void recycle(const visit *v, tw_span straddled, tw_account account) {
    tw_tally below = {0};
    for (int slot = straddled.from; slot <= straddled.to; slot++) {
        const int bin = slot - v->work->pass.span.from;
        const tw_tally tally = {v->bins->pairs[bin], (tw_wide)v->bins->weights[bin]};
        v->bins->pairs[bin] = 0;
        v->bins->weights[bin] = 0;
        tw_credit(account, slot, slot < straddled.to ? tally : tw_negated(below));
        below = tw_plus(below, tally);
    }
}

static void count_region(void *state, int region, tw_span straddled, tw_account account) {
    const visit *v = state;
    const tw_tree *tree = &v->work->pass.others;
    for (int b = 0; b < tree->children[region]; b++) {
        const int bunch = tree->child[region] + b;
        const tw_span of_bunch = settle(v, bunch, straddled);
        for (int c = 0; of_bunch.from < of_bunch.to && c < tree->children[bunch]; c++) {
            const int cell = tree->child[bunch] + c;
            const tw_span of_cell = settle(v, cell, of_bunch);
            if (of_cell.from < of_cell.to && v->work->weighted)
                count_cell(v, cell, of_cell, true);
            else if (of_cell.from < of_cell.to)
                count_cell(v, cell, of_cell, false);
        }
    }
    recycle(v, straddled, account);
}

void TW_SIMD_NAME(tw_pairs_lookup)(const void *shared, void *scratch, int64_t first, int64_t end) {
    visit v = {.work = shared, .bins = scratch};
    const tw_pass *pass = &v.work->pass;
    for (int cell = (int)first; cell < end; cell++) {
        v.home = tw_home_of(pass, cell);
        tw_view_home(&pass->homes.cells[cell], v.work->window.scale, &v.views);
        for (int point = 0; v.work->weighted && point < TW_FAN; point++)
            v.weights[point] = tw_weight_at(&pass->homes, v.home.first + point);
        tw_visit_regions(pass, &v.home, count_region, &v);
    }
}
