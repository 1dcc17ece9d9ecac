/* How much work a count is, as far as a small sample of its points can tell. */
#ifndef TW_PAIRS_WORKLOAD_H
#define TW_PAIRS_WORKLOAD_H

#include "pairs/job.h"
#include "pairs/tree/run_stage.h"

/* The edges to expect within `radius` of a chord. A wider look at them steadies the figure. The
 * division of a count into parts depends on it, so it is fixed. */
static inline double tw_edges_near(const tw_pairs_job *job, double chord, double radius) {
    const tw_span all = tw_open_edges(job);
    const double look = fmax(radius, 0.17 * chord);
    const double near = fmax(chord - look, 0);
    const int edges = tw_slot_of(job->edges, all, (chord + look) * (chord + look)) -
                      tw_slot_of(job->edges, all, near * near);
    return edges * radius / look;
}

/* Sets the job's workload. The workshop is on the device that has the catalogues. */
tw_status tw_estimate_workload(tw_workshop *workshop, tw_pairs_job *job);
/* The same for catalogues in host memory. */
tw_status tw_estimate_on_host(tw_context *context, tw_pairs_job *job);

/* About the windows of at most `most` edges that a count by lookup takes. Some end where the table
 * is full, and the others at that many edges. */
static inline double tw_count_windows(const tw_pairs_job *job, int most) {
    const int by_table = job->workload.windows;
    const int by_edges = TW_CEIL_DIV(job->edge_count - 1, most);
    return sqrt(TW_MAX((double)by_table * by_table + (double)by_edges * by_edges - 1, 1));
}

/* Its cost, in lookups of a pair. A pair is met in every window that crosses its cells. */
double tw_lookups(const tw_pairs_job *job, double windows);

static inline double tw_home_count(const tw_pairs_job *job) {
    return ceil((double)job->sides[0].catalogue.count / TW_FAN) + 0.5 * job->patches;
}

/* The walks of a home through a region, for one edge each. Beyond its own region, a ring enters
 * another for about as many tests as would cross one. */
double tw_walks(const tw_pairs_job *job);

#endif
