/* The SIMD kernels, as bodies of a loop over the homes. */
#ifndef TW_PAIRS_CPU_KERNELS_H
#define TW_PAIRS_CPU_KERNELS_H

#include <omp.h>

#include "core/parallel.h"
#include "pairs/lookup.h"

enum {
    TW_CPU_WINDOW = 4000, /* edges */
    TW_BIN_COPIES = 8     /* so that an addition seldom waits for the last one to the same bin */
};

typedef struct tw_cpu_pass {
    tw_pass pass;
    bool weighted;
    tw_window window; /* for lookup */
} tw_cpu_pass;

/* The scratch of a thread that counts by lookup. They are emptied after every region, which has at
 * most 2^20 pairs with a home. */
typedef struct tw_cpu_bins {
    unsigned __int128 weights[TW_CPU_WINDOW + 1];
    uint32_t pairs[TW_CPU_WINDOW + 1][TW_BIN_COPIES];
} tw_cpu_bins;

#define TW_DECLARE_KERNELS(name, isa) tw_loop_body tw_pairs_rings_##name, tw_pairs_lookup_##name;
TW_FOR_EACH_ISA(TW_DECLARE_KERNELS)

/* Counts the pairs with a region that lie below each of some edges. */
typedef void tw_region_visitor(void *state, int region, tw_span straddled, tw_account account);

/* Takes a home through the regions in its reach, and multiplies out what it can. */
TW_ALWAYS_INLINE void tw_visit_regions(const tw_pass *pass, const tw_home *home,
                                       tw_region_visitor *visit, void *state) {
    const tw_tree *tree = &pass->others;
    const int copy = omp_get_thread_num() % pass->ledger.copies;
    const tw_arc reach = tw_reach_of(pass);
    for (int zone = tree->starts[TW_ZONES]; zone < tree->starts[TW_LEVELS]; zone++) {
        if (!tw_standing_of(tree, zone, home, reach).reached)
            continue;
        const int end = tree->child[zone] + tree->children[zone];
        for (int region = tree->child[zone]; region < end; region++) {
            if (!tw_standing_of(tree, region, home, reach).reached)
                continue;
            const tw_span span = tw_straddled(pass, home, region, pass->span);
            const tw_account account =
                tw_account_of(&pass->ledger, copy, home->patch, tree->patch[region]);
            if (span.from < span.to)
                visit(state, region, span, account);
            if (span.to < pass->span.to)
                tw_credit_below(account, span.to, pass->span.to,
                                tw_pairs_with(home, tree->count[region], tree->weight[region]));
        }
    }
}

#endif
