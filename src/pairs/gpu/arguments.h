/* What the counting kernels take, and how their work is shared out.
 *
 * One home beside a cluster may have a thousand times the work of another. So each home's work is
 * estimated first, and a scan lays the estimates end to end. A ticket is an equal length of that
 * line: several light homes, or a part of a heavy one. A home's work comes in units, a region and
 * an edge each, and a hash puts every unit at one spot on the home's stretch of the line. */
#ifndef TW_PAIRS_GPU_ARGUMENTS_H
#define TW_PAIRS_GPU_ARGUMENTS_H

#include "cuda/queue.h"
#include "pairs/lookup.h"

enum {
    TW_PAIRS_WARPS = 8,  /* of a block */
    TW_PAIRS_BLOCKS = 3, /* that the kernels' registers allow a multiprocessor */
    TW_PAIRS_THREADS = TW_PAIRS_WARPS * TW_WARP,
    /* On chip a bin has a word of pairs, and with weights four more. */
    TW_WEIGHTED_BIN_WORDS = 5
};

typedef struct tw_pairs_arguments {
    tw_pass pass;
    tw_window window; /* for lookup; otherwise it has no table */
    uint64_t *line;   /* where each home's stretch starts, and then the end */
    tw_gpu_queue *queue;
    uint32_t tickets;
} tw_pairs_arguments;

/* What a warp that counts by lookup keeps of its home in shared memory. */
typedef struct __attribute__((aligned(16))) tw_lookup_home {
    tw_view views[TW_FAN];
    int64_t weights[TW_FAN];
    tw_home home;
} tw_lookup_home;

/* The words of its bins there. */
TW_SHARED int tw_bin_words(const tw_window *window, bool weighted) {
    return (window->span.to - window->span.from + 1) * (weighted ? TW_WEIGHTED_BIN_WORDS : 1);
}

typedef struct tw_stretch {
    uint64_t start, length;
} tw_stretch;

TW_SHARED tw_stretch tw_ticket_stretch(uint64_t line_length, uint32_t tickets, uint32_t ticket) {
    const uint64_t length = line_length / tickets + 1;
    const tw_stretch stretch = {ticket * length, length};
    return stretch;
}

TW_SHARED bool tw_owns_unit(tw_stretch ticket, tw_stretch home, int region, int edge) {
    const uint64_t hash = ((uint32_t)region * 0xC13FA9A9U + (uint32_t)edge * 0x91E10DA5U) >> 8;
    return home.start + (home.length * hash >> 24) - ticket.start < ticket.length;
}

/* In points tested against the home. It is from 1 to 2^36, so that no sum of them overflows. */
TW_SHARED uint64_t tw_estimate_home(const tw_pass *pass, int cell, bool lookup) {
    const float for_a_walk = 150;
    const tw_tree *tree = &pass->others;
    const tw_home home = tw_home_of(pass, cell);
    const tw_arc reach = tw_reach_of(pass);
    float work = for_a_walk;
    for (int zone = tree->starts[TW_ZONES]; zone < tree->starts[TW_LEVELS]; zone++) {
        if (!tw_standing_of(tree, zone, &home, reach).reached)
            continue;
        for (int i = 0; i < tree->children[zone]; i++) {
            const int region = tree->child[zone] + i;
            if (!tw_standing_of(tree, region, &home, reach).reached)
                continue;
            const tw_span span = tw_straddled(pass, &home, region, pass->span);
            const float edges = (float)(span.to - span.from);
            const float points = (float)tree->count[region];
            const float ring = fminf((float)home.radius / (float)tree->radius[region] +
                                         (lookup ? 1.0F : 0.25F) * sqrtf(TW_FAN / points),
                                     1);
            work += lookup ? for_a_walk + points * fminf(edges * ring, 1)
                           : edges * (for_a_walk + points * ring);
        }
    }
    return (uint64_t)fminf(work, 0x1p36F);
}

#endif
