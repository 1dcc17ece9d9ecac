/* Counting by chords, for edges so dense that a pair of cells spans many windows of a lookup. Each
 * pair that the tree does not settle is met once, in float64, and goes straight to the ledger. */
#include "pairs/cpu/guide.h"
#include "pairs/cpu/kernels.h"
#include "pairs/variants.h"

typedef struct {
    tw_cpu_pass work;
    const tw_guide *guide;
} guided_pass;

typedef struct {
    const guided_pass *all;
    tw_home home;
    tw_vector points[TW_FAN];
} visit;

enum { PAIRS = TW_FAN * TW_FAN };

/* The guide, the edges and the ledger may each be too large for the cache. So each has a loop of
 * its own, whose misses overlap. */
static void count_cell(const visit *v, int cell, tw_account account) {
    const tw_pass *pass = &v->all->work.pass;
    const tw_guide *guide = v->all->guide;
    const tw_tree *tree = &pass->others;
    const double low = pass->edges[0];
    const double high = pass->edges[pass->span.to - 1];
    double chords2[PAIRS];
    uint16_t numbers[PAIRS];
    int count = 0;
    for (int j = 0; j < tree->count[cell]; j++) {
        const tw_vector other = tw_point_at(tree, tree->first[cell] + j);
        const int partners = TW_MIN(tree->first[cell] + j - v->home.own, v->home.count);
        for (int i = 0; i < partners; i++) {
            const double chord2 = chords2[count] = tw_chord2(v->points[i], other);
            numbers[count] = (uint16_t)(j * TW_FAN + i);
            count += (chord2 >= low) & (chord2 < high);
        }
    }
    uint32_t places[PAIRS];
    for (int pair = 0; pair < count; pair++) {
        // NOLINTNEXTLINE(*CallAndMessage): the count rose by at most 1 for each chord
        places[pair] = tw_entry_of(guide, chords2[pair]);
        __builtin_prefetch(pass->edges + guide->passed[places[pair]]);
    }
    for (int pair = 0; pair < count; pair++) {
        places[pair] = (uint32_t)tw_guided_slot(guide, pass->edges, places[pair], chords2[pair]);
        __builtin_prefetch(account.first + places[pair], 1);
    }
    for (int pair = 0; pair < count; pair++) {
        const tw_wide weight =
            v->all->work.weighted
                ? (tw_wide)tw_weight_at(&pass->homes, v->home.first + numbers[pair] % TW_FAN) *
                      tw_weight_at(tree, tree->first[cell] + numbers[pair] / TW_FAN)
                : 0;
        tw_credit(account, (int)places[pair], (tw_tally){1, weight});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): from a region down to its cells
static void count_node(const visit *v, int node, tw_span span, tw_account account) {
    const tw_pass *pass = &v->all->work.pass;
    const tw_tree *tree = &pass->others;
    span = tw_straddled(pass, &v->home, node, span);
    if (span.from == span.to) {
        if (span.to < pass->span.to && !tw_is_before(tree, node, &v->home))
            tw_credit(account, span.to,
                      tw_pairs_with(&v->home, tree->count[node], tree->weight[node]));
    } else if (node < tree->starts[TW_BUNCHES]) {
        count_cell(v, node, account);
    } else {
        for (int child = 0; child < tree->children[node]; child++)
            count_node(v, tree->child[node] + child, span, account);
    }
}

static void count_homes(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    visit v = {.all = shared};
    const tw_pass *pass = &v.all->work.pass;
    const tw_tree *tree = &pass->others;
    const int copy = omp_get_thread_num() % pass->ledger.copies;
    const tw_arc reach = tw_reach_of(pass);
    for (int cell = (int)first; cell < end; cell++) {
        v.home = tw_home_of(pass, cell);
        for (int i = 0; i < v.home.count; i++)
            v.points[i] = tw_point_at(&pass->homes, v.home.first + i);
        for (int zone = tree->starts[TW_ZONES]; zone < tree->starts[TW_LEVELS]; zone++) {
            const int regions =
                tw_standing_of(tree, zone, &v.home, reach).reached ? tree->children[zone] : 0;
            for (int region = tree->child[zone]; region < tree->child[zone] + regions; region++)
                count_node(&v, region, pass->span,
                           tw_account_of(&pass->ledger, copy, v.home.patch, tree->patch[region]));
        }
    }
}

tw_status tw_pairs_run_cpu_chords(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_pairs_job *job = problem;
    tw_guide *guide = tw_make_guide(job->edges, job->edge_count);
    if (!guide)
        return TW_OUT_OF_MEMORY(context);
    const guided_pass all = {{.pass = tw_pass_of(job), .weighted = job->weighted}, guide};
    const tw_loop loop =
        tw_planned_loop(plan, all.work.pass.homes.starts[TW_BUNCHES], count_homes, &all);
    const tw_status status = tw_parallel_for(context, &loop);
    free(guide);
    return status;
}
