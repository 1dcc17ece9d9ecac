/* Counting by lookup. Vectors find the bins of all the pairs of two cells, and plain code then adds
 * to them, which scatters would do no faster. */
#include "pairs/cpu/floats.h"
#include "pairs/cpu/kernels.h"

typedef struct {
    const tw_cpu_pass *work;
    tw_cpu_bins *bins;
    tw_home home;
    tw_view views[TW_FAN];
    int64_t weights[TW_FAN];
} visit;

/* The pair of the home's point i and the cell's point j is number i * TW_FAN + j. */
enum { PAIRS = TW_FAN * TW_FAN };

static inline tw_u32v entries_of(const int32_t *table, tw_u32v keys) {
    const tw_u32v places = keys >> TW_ENTRY_BITS;
#if defined(__AVX512F__)
    return (tw_u32v)_mm512_i32gather_epi32((__m512i)places, table, sizeof *table);
#else
    tw_u32v entries;
    for (int lane = 0; lane < TW_LANES; lane++)
        entries[lane] = (uint32_t)table[places[lane]];
    return entries;
#endif
}

/* Gives each pair a bin, and each point of the home a bit for each of its pairs in doubt. */
static void look_up(const visit *v, int cell, const tw_tile *tile, uint32_t *restrict bins,
                    uint32_t *restrict doubtful) {
    const tw_window *window = &v->work->window;
    const tw_u32v last = tw_splat((uint32_t)tw_last_key(window));
    memset(doubtful, 0, TW_FAN * sizeof *doubtful);
    for (int vector = 0; vector < TW_CELL_VECTORS; vector++) {
        tw_views points = tw_point_views(&v->work->pass.others.cells[cell], vector, tile->view);
        points.base *= window->scale;
        for (int i = 0; i < TW_FAN; i++) {
            const tw_signed32v key =
                __builtin_convertvector(tw_terms_with(&v->views[i], points), tw_signed32v) +
                tile->base;
            const tw_u32v clamped = tw_lesser((tw_u32v)(key & ~(key >> 31)), last);
            const tw_u32v sum = clamped + entries_of(window->table, clamped);
            const tw_u32v bin = sum >> TW_SLOT_SHIFT;
            memcpy(bins + i * TW_FAN + vector * TW_LANES, &bin, sizeof bin);
            doubtful[i] |= tw_signs((tw_f32v)((sum & TW_PAST_EDGE) - (uint32_t)tile->doubt))
                           << vector * TW_LANES;
        }
    }
}

/* Gives every pair its bin. Those that do not count get one above every edge, which is never
 * booked. */
static void find_bins(const visit *v, int cell, tw_span straddled, uint32_t bins[PAIRS]) {
    const tw_pass *pass = &v->work->pass;
    const tw_tree *tree = &pass->others;
    const tw_tile tile = tw_tile_of(tree, cell, &v->home, &v->work->window);
    const int first = tree->first[cell];
    uint32_t doubtful[TW_FAN];
    memset(doubtful, 0xFF, sizeof doubtful);
    if (tile.doubt <= TW_MOST_DOUBT)
        look_up(v, cell, &tile, bins, doubtful);
    else
        memset(bins, 0, PAIRS * sizeof *bins);
    const uint32_t real = tw_low_bits(tree->count[cell]);
    for (int i = 0; i < v->home.count; i++) {
        const uint32_t counted = first == v->home.own ? real & ~1U << i : real;
        for (uint32_t rest = ~counted; rest; rest &= rest - 1)
            bins[i * TW_FAN + __builtin_ctz(rest)] = TW_CPU_WINDOW;
        for (uint32_t rest = doubtful[i] & counted; rest; rest &= rest - 1) {
            const int j = __builtin_ctz(rest);
            const int slot = tw_exact_slot(pass, straddled, v->home.first + i, first + j);
            bins[i * TW_FAN + j] = (uint32_t)(slot - pass->span.from);
        }
    }
}

static void count_cell(const visit *v, int cell, tw_span straddled) {
    const tw_tree *tree = &v->work->pass.others;
    tw_cpu_bins *restrict totals = v->bins;
    uint32_t bins[PAIRS];
    find_bins(v, cell, straddled, bins);
    const int pairs = v->home.count * TW_FAN;
    for (int pair = 0; pair < pairs; pair += TW_BIN_COPIES)
        for (int copy = 0; copy < TW_BIN_COPIES; copy++)
            totals->pairs[bins[pair + copy]][copy]++;
    for (int j = 0; v->work->weighted && j < tree->count[cell]; j++) {
        const int64_t weight = tw_weight_at(tree, tree->first[cell] + j);
        for (int i = 0, count = v->home.count; i < count; i++)
            totals->weights[bins[i * TW_FAN + j]] +=
                (unsigned __int128)((tw_wide)weight * v->weights[i]);
    }
}

/* Returns the edges that may cross a node. If there are none, it has been counted. */
static tw_span settle(const visit *v, int node, tw_span span) {
    const tw_pass *pass = &v->work->pass;
    span = tw_straddled(pass, &v->home, node, span);
    if (span.from == span.to && !tw_is_before(&pass->others, node, &v->home)) {
        const tw_tally all =
            tw_pairs_with(&v->home, pass->others.count[node], pass->others.weight[node]);
        v->bins->pairs[span.to - pass->span.from][0] += (uint32_t)all.pairs;
        v->bins->weights[span.to - pass->span.from] += (unsigned __int128)all.weight;
    }
    return span;
}

/* Pairs above the last straddled edge are left to be multiplied out with the whole region. */
static void recycle(const visit *v, tw_span straddled, tw_account account) {
    tw_tally below = {0};
    for (int slot = straddled.from; slot <= straddled.to; slot++) {
        const int bin = slot - v->work->pass.span.from;
        tw_tally tally = {0, (tw_wide)v->bins->weights[bin]};
        for (int copy = 0; copy < TW_BIN_COPIES; copy++) {
            tally.pairs += v->bins->pairs[bin][copy];
            v->bins->pairs[bin][copy] = 0;
        }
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
            if (of_cell.from < of_cell.to)
                count_cell(v, cell, of_cell);
        }
    }
    recycle(v, straddled, account);
}

void TW_SIMD_NAME(tw_pairs_lookup)(const void *shared, void *scratch, int64_t first, int64_t end) {
    visit v = {.work = shared, .bins = scratch};
    const tw_pass *pass = &v.work->pass;
    for (int cell = (int)first; cell < end; cell++) {
        v.home = tw_home_of(pass, cell);
        for (int point = 0; point < TW_FAN; point++)
            v.views[point] = tw_home_view(&pass->homes.cells[cell], point, v.work->window.scale);
        for (int point = 0; v.work->weighted && point < TW_FAN; point++)
            v.weights[point] = tw_weight_at(&pass->homes, v.home.first + point);
        tw_visit_regions(pass, &v.home, count_region, &v);
    }
}
