/* A count of pairs as the variants see it. It is the operation's problem. */
#ifndef TW_PAIRS_JOB_H
#define TW_PAIRS_JOB_H

#include "core/context.h"
#include "pairs/meeting.h"

/* One catalogue of a count. */
typedef struct tw_side {
    const char *name;       /* for messages */
    tw_catalogue catalogue; /* as the caller gave it */

    /* What building finds out. */
    tw_tree tree; /* on the device that counts */
    int shift;    /* weights are in units of 2^-shift */
    /* For each patch: its weights as `pairs`, and their squares as the weight. It is NULL for a
     * block of a catalogue, which comes with the shift of the whole. */
    tw_total *sums;
} tw_side;

/* What a sample of the points leads the cost model to expect. */
typedef struct tw_workload {
    double tests;   /* pairs times the edges for which their cells do not settle them */
    double touched; /* pairs that have any such edge */
    int windows;    /* that a lookup takes, if they may have any number of edges */
} tw_workload;

typedef struct tw_pairs_job {
    /* Each cell of the first side in turn is the home, which meets the tree of the second. The
     * first is from the larger catalogue, because its cells are likely to be the smaller. */
    tw_side sides[2];
    bool same; /* whether there is only the first side, which meets itself */
    tw_memory memory;
    int patches;      /* 0 without a jackknife */
    bool has_weights; /* whether either side has */
    bool weighted;    /* whether their products are to be summed */

    const double *edges; /* squared chords that never fall */
    int edge_count;

    tw_workload workload;
    tw_ledger ledger; /* in host memory */
    bool continues;   /* whether the ledger has counts already, or is zero */
} tw_pairs_job;

static inline const tw_side *tw_second_side(const tw_pairs_job *job) {
    return &job->sides[!job->same];
}

/* The edges that may have pairs below them: all but a first one at 0. */
static inline tw_span tw_open_edges(const tw_pairs_job *job) {
    return (tw_span){job->edges[0] == 0, job->edge_count};
}

static inline double tw_all_pairs(const tw_pairs_job *job) {
    const double pairs =
        (double)job->sides[0].catalogue.count * (double)tw_second_side(job)->catalogue.count;
    return job->same ? pairs / 2 : pairs;
}

#endif
