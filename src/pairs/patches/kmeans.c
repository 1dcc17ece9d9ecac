/* A k-means++ start and then Lloyd's rounds. Threads only label points: every sum is made by one
 * thread, in the order of the points. */
#include "pairs/patches/kmeans.h"

#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/random.h"
#include "pairs/patches/centres.h"

enum {
    /* The start takes time for each pair of a centre and a candidate. */
    CANDIDATES_PER_CLUSTER = 32,
    MOST_CANDIDATES = 2 * TW_MAX_PATCHES,
    /* The early rounds move the centres far, and a part of the points is enough to guide them. */
    ROUGH_ROUNDS = 24,
    ROUGH_PART = 4,
    ROUNDS = 32,
    GRAIN = 1024
};

typedef struct {
    tw_vector sum;
    int members;
} tally;

typedef struct {
    const tw_vector *points;
    int count, clusters;
    tw_vector *centres;
    tally *tallies;
    int32_t *labels;
    double *chord2; /* from each point to its centre */
    const tw_centres *tree;
} clustering;

/* Each next centre is a point drawn in proportion to its squared chord from those so far. */
static void start(const clustering *all, uint64_t seed, tw_progress *progress) {
    const int wanted = TW_MIN(CANDIDATES_PER_CLUSTER * all->clusters, MOST_CANDIDATES);
    const int candidates = TW_MIN(wanted, all->count);
    for (int i = 0; i < candidates; i++)
        all->chord2[i] = INFINITY;
    int drawn = tw_random_below(&seed, candidates);
    for (int c = 0; c < all->clusters && tw_progress_report(progress, (double)c / all->clusters);
         c++) {
        const tw_vector centre = all->centres[c] = all->points[drawn];
        double total = 0;
        for (int i = 0; i < candidates; i++) {
            const double chord2 = tw_chord2(all->points[i], centre);
            all->chord2[i] = TW_MIN(chord2, all->chord2[i]);
            total += all->chord2[i];
        }
        double rest = total * tw_random_fraction(&seed);
        for (drawn = 0; drawn + 1 < candidates && rest >= all->chord2[drawn]; drawn++)
            rest -= all->chord2[drawn];
    }
}

static void label_points(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const clustering *all = shared;
    for (int64_t i = first; i < end; i++) {
        const tw_nearest nearest = tw_nearest_centre(all->tree, all->points[i]);
        all->labels[i] = nearest.number;
        all->chord2[i] = nearest.chord2;
    }
}

/* An empty cluster takes the point that is farthest from its centre and not alone there. */
static void fill_empty_clusters(const clustering *all, int count) {
    for (int c = 0; c < all->clusters; c++) {
        if (all->tallies[c].members)
            continue;
        int farthest = 0;
        double most = -1;
        for (int i = 0; i < count; i++) {
            if (all->chord2[i] > most && all->tallies[all->labels[i]].members > 1) {
                most = all->chord2[i];
                farthest = i;
            }
        }
        all->tallies[all->labels[farthest]].members--;
        all->labels[farthest] = c;
        all->tallies[c].members = 1;
    }
}

static void move_centres(const clustering *all, int count) {
    memset(all->tallies, 0, all->clusters * sizeof *all->tallies);
    for (int i = 0; i < count; i++)
        all->tallies[all->labels[i]].members++;
    fill_empty_clusters(all, count);
    for (int i = 0; i < count; i++) {
        tw_vector *sum = &all->tallies[all->labels[i]].sum;
        const tw_vector point = all->points[i];
        *sum = (tw_vector){sum->x + point.x, sum->y + point.y, sum->z + point.z};
    }
    for (int c = 0; c < all->clusters; c++) {
        const tw_vector sum = all->tallies[c].sum;
        const double length = sqrt(tw_dot(sum, sum));
        if (length > 0) /* points all round the sphere may cancel */
            all->centres[c] = (tw_vector){sum.x / length, sum.y / length, sum.z / length};
    }
}

/* One round, on the first `count` points. */
static tw_status improve(tw_context *context, clustering *all, int count) {
    tw_centres *tree = tw_arrange_centres(all->centres, all->clusters);
    if (!tree)
        return TW_OUT_OF_MEMORY(context);
    all->tree = tree;
    const int threads = TW_MIN(context->threads, TW_CEIL_DIV(count, GRAIN));
    const tw_status status =
        tw_parallel_for(context, &(tw_loop){count, GRAIN / 4, threads, 0, label_points, all});
    free(tree);
    TW_TRY(tw_unless_cancelled(context, TW_OK));
    if (status == TW_OK)
        move_centres(all, count);
    return status;
}

static tw_status cluster(tw_context *context, clustering *all, uint64_t seed, int *middles) {
    tw_progress_next_span(&context->progress, 0.25);
    start(all, seed, &context->progress);
    const bool plenty = all->count >= 4 * ROUGH_PART * all->clusters;
    for (int round = 0; round < ROUNDS; round++) {
        tw_progress_next_span(&context->progress, 0.75 / ROUNDS);
        TW_TRY(
            improve(context, all, all->count / (plenty && round < ROUGH_ROUNDS ? ROUGH_PART : 1)));
    }
    for (int c = 0; c < all->clusters; c++)
        middles[c] = -1;
    for (int i = 0; i < all->count; i++) {
        int *middle = &middles[all->labels[i]];
        all->chord2[i] = tw_chord2(all->points[i], all->centres[all->labels[i]]);
        if (*middle < 0 || all->chord2[i] < all->chord2[*middle])
            *middle = i;
    }
    return TW_OK;
}

tw_status tw_kmeans(tw_context *context, const tw_vector *points, int count, int clusters,
                    uint64_t seed, int *middles) {
    clustering all = {points,
                      count,
                      clusters,
                      .centres = calloc(clusters, sizeof *all.centres),
                      .tallies = calloc(clusters, sizeof *all.tallies),
                      .labels = calloc(count, sizeof *all.labels),
                      .chord2 = calloc(count, sizeof *all.chord2)};
    const tw_status status = all.centres && all.tallies && all.labels && all.chord2
                                 ? cluster(context, &all, seed, middles)
                                 : TW_OUT_OF_MEMORY(context);
    free(all.centres);
    free(all.tallies);
    free(all.labels);
    free(all.chord2);
    return status;
}
