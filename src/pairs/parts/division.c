/* Points at even steps through the strips each stand for a run of homes, whose work is judged from
 * the other samples. Stored totals rely on the cuts, so this is apart from the cost model, which is
 * tuned: nothing here may change, or depend on the machine or its maths library. */
#include "pairs/parts/division.h"

#include "pairs/workload.h"

enum { MOST_SAMPLES = 4096, NEIGHBOURS = 8, HALVINGS = 16 };

typedef struct {
    tw_vector *points; /* from south to north, but for their order within a strip */
    int count;
    double stands_for; /* the catalogue's points for each of these */
} sampling;

typedef struct {
    const tw_pairs_job *job;
    sampling homes, others;
    double *work; /* of each sample of the homes, in pairs tested for a point */
} judging;

/* All pairs of samples are then about as many as the points. */
static tw_status take_sample(tw_workshop *host, const tw_strips *strips, sampling *sample) {
    const tw_catalogue *catalogue = strips->catalogue;
    const int64_t count = TW_MIN((int64_t)sqrt((double)catalogue->count), MOST_SAMPLES);
    *sample = (sampling){NULL, (int)count, (double)catalogue->count / (double)count};
    TW_TRY(tw_take(host, (size_t)count * sizeof *sample->points, &sample->points));
    for (int64_t i = 0; i < count; i++) {
        const uint32_t point = strips->order[catalogue->count * (2 * i + 1) / (2 * count)];
        sample->points[i] = tw_direction(catalogue->ra[point], catalogue->dec[point]);
    }
    return TW_OK;
}

/* The radius within which a point has NEIGHBOURS of a sample. */
static double neighbourhood(tw_vector point, const sampling *sample) {
    double nearest[NEIGHBOURS];
    for (int rank = 0; rank < NEIGHBOURS; rank++)
        nearest[rank] = 4;
    for (int i = 0; i < sample->count; i++) {
        double chord2 = tw_chord2(point, sample->points[i]);
        for (int rank = 0; chord2 < nearest[NEIGHBOURS - 1] && rank < NEIGHBOURS; rank++) {
            const double farther = TW_MAX(chord2, nearest[rank]);
            nearest[rank] = TW_MIN(chord2, nearest[rank]);
            chord2 = farther;
        }
    }
    return sqrt(nearest[NEIGHBOURS - 1]) + 1e-12;
}

/* Past a few edges, a lookup is quicker than a test for each. */
static double tests_for(const tw_pairs_job *job, double chord, double radius) {
    const double edges = tw_edges_near(job, chord, radius);
    return TW_MIN(edges, 8);
}

static double work_of(const judging *all, int home) {
    const tw_pairs_job *job = all->job;
    const sampling *others = &all->others;
    const tw_vector point = all->homes.points[home];
    const double own = neighbourhood(point, &all->homes);
    const double near = job->same ? own : neighbourhood(point, others);
    const double radius = 1.2 * own * sqrt(TW_FAN / (NEIGHBOURS * all->homes.stands_for));
    const double reach = 1.25 * sqrt(job->edges[job->edge_count - 1]) + radius;
    double tests = 0;
    for (int i = job->same ? home + 1 : 0; i < others->count; i++) {
        const double chord2 = tw_chord2(point, others->points[i]);
        if (chord2 < reach * reach && chord2 > near * near)
            tests += tests_for(job, sqrt(chord2), radius);
    }
    /* Nearer than the sample can tell, half the area at a time. */
    double share = NEIGHBOURS / (job->same ? 4.0 : 2.0);
    double chord = 0.85 * near;
    for (int halving = 0; halving < HALVINGS; halving++) {
        tests += share * tests_for(job, chord, radius);
        share /= 2;
        chord *= sqrt(0.5);
    }
    const double for_trees_and_walks = 4000;
    return for_trees_and_walks + tests * others->stands_for;
}

static void judge_homes(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const judging *all = shared;
    for (int64_t home = first; home < end; home++)
        all->work[home] = work_of(all, (int)home);
}

/* The place before which the homes have so much of the work. */
static int64_t cut_at(const judging *all, uint64_t fraction) {
    const int64_t points = all->job->sides[0].catalogue.count;
    const int samples = all->homes.count;
    double total = 0;
    for (int i = 0; i < samples; i++)
        total += all->work[i];
    double rest = total * ((double)fraction / (double)TW_WHOLE);
    for (int i = 0; fraction < TW_WHOLE && i < samples; rest -= all->work[i++]) {
        const tw_run run = {points * i / samples, points * (i + 1) / samples};
        if (rest < all->work[i])
            return run.first + (int64_t)(rest / all->work[i] * (double)tw_run_length(run));
    }
    return points;
}

tw_status tw_find_homes(tw_workshop *host, const tw_pairs_job *job, const tw_strips strips[2],
                        tw_extent extent, tw_run *homes) {
    tw_context *context = host->context;
    judging all = {.job = job};
    TW_TRY(take_sample(host, &strips[0], &all.homes));
    TW_TRY(take_sample(host, &strips[!job->same], &all.others));
    TW_TRY(tw_take(host, (size_t)all.homes.count * sizeof *all.work, &all.work));
    const int threads = TW_MIN(context->threads, 1 + all.homes.count / 256);
    const tw_loop loop = {all.homes.count, 16, threads, 0, judge_homes, &all};
    TW_TRY(tw_unless_cancelled(context, tw_parallel_for(context, &loop)));
    *homes = (tw_run){cut_at(&all, extent.from), cut_at(&all, extent.to)};
    return TW_OK;
}
