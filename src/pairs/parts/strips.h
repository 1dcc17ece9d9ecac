/* A catalogue in host memory, ordered from south to north in narrow strips, and within a strip as
 * it was given. A pair is no closer than its declinations are, so all that a run of this order can
 * reach is another run. It takes no sines, because every process of a count repeats it. */
#ifndef TW_PAIRS_STRIPS_H
#define TW_PAIRS_STRIPS_H

#include "pairs/totals.h"
#include "primitive/workshop.h"

/* The places of an order from `first` up to `end`. */
typedef struct tw_run {
    int64_t first, end;
} tw_run;

static inline int64_t tw_run_length(tw_run run) {
    return run.end - run.first;
}

typedef struct tw_strips {
    const tw_catalogue *catalogue;
    double south, per_degree;
    uint32_t *starts; /* of each strip, and then the end */
    uint32_t *order;
} tw_strips;

/* Checks the points of a side, and sets its shift. Its sums become those of its share of the
 * points, which is as large as the extent. The strips last as long as the workshop, which is on the
 * CPU. */
tw_status tw_make_strips(tw_workshop *host, int patches, tw_extent extent, tw_side *side,
                         tw_strips *strips);

/* A run of the second side's strips with every point that is within `degrees` of some homes. If the
 * sides are the `same`, it has only those after the homes. */
tw_run tw_halo_of(const tw_strips strips[2], bool same, tw_run homes, double degrees);

/* Copies the points of a run, which is not empty, into the workshop's host memory. */
tw_status tw_gather(tw_workshop *workshop, const tw_strips *strips, tw_run run,
                    tw_catalogue *block);

#endif
