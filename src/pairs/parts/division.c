/* Points at even steps through the strips each stand for a run of homes, whose work is judged from
 * the other samples. Stored totals rely on the cuts, so this is apart from the cost model, which is
 * tuned: nothing here may change, or depend on the machine or its maths library. */
#include "pairs/parts/division.h"

#include "pairs/workload.h"

enum { MOST_SAMPLES = 4096, NEIGHBOURS = 8, HALVINGS = 16 };

/* Work is in tests of a pair against an edge. These are for each point. */
static const double for_walks = 4000, for_a_tree = 1000;

typedef struct {
    tw_vector point;
    double neighbourhood; /* the radius within which it has NEIGHBOURS of its sample */
    double radius;        /* of its cell */
    double work;          /* of a home like it */
} specimen;

typedef struct {
    specimen *specimens; /* from south to north, but for their order within a strip */
    int count;
    int64_t points; /* of the catalogue */
} sampling;

typedef struct {
    const tw_pairs_job *job;
    sampling homes, others;
} judging;

/* The places that a specimen stands for. */
static tw_run run_of(const sampling *sample, int64_t index) {
    return (tw_run){sample->points * index / sample->count,
                    sample->points * (index + 1) / sample->count};
}

static double stands_for(const sampling *sample) {
    return (double)sample->points / sample->count;
}

/* Starting near the point lets most specimens be passed over at once. */
static double neighbourhood(tw_vector point, const sampling *sample, int start) {
    double nearest[NEIGHBOURS];
    for (int rank = 0; rank < NEIGHBOURS; rank++)
        nearest[rank] = 4;
    for (int step = 0; step < sample->count; step++) {
        const int i = start + step - (start + step < sample->count ? 0 : sample->count);
        const double height = point.z - sample->specimens[i].point.z;
        if (height * height >= nearest[NEIGHBOURS - 1])
            continue;
        double chord2 = tw_chord2(point, sample->specimens[i].point);
        for (int rank = 0; chord2 < nearest[NEIGHBOURS - 1] && rank < NEIGHBOURS; rank++) {
            const double farther = TW_MAX(chord2, nearest[rank]);
            nearest[rank] = TW_MIN(chord2, nearest[rank]);
            chord2 = farther;
        }
    }
    return sqrt(nearest[NEIGHBOURS - 1]) + 1e-12;
}

static double cell_radius(double neighbourhood, const sampling *sample) {
    return 1.2 * neighbourhood * sqrt(TW_FAN / (NEIGHBOURS * stands_for(sample)));
}

static void size_cells(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const sampling *sample = shared;
    for (specimen *each = sample->specimens + first; each < sample->specimens + end; each++) {
        each->neighbourhood = neighbourhood(each->point, sample, (int)(each - sample->specimens));
        each->radius = cell_radius(each->neighbourhood, sample);
    }
}

static tw_status for_specimens(tw_context *context, int count, tw_loop_body *body,
                               const void *shared) {
    const tw_loop loop = {count, 16, TW_MIN(context->threads, 1 + count / 256), 0, body, shared};
    return tw_unless_cancelled(context, tw_parallel_for(context, &loop));
}

/* The pairs of specimens are no more than the points. */
static tw_status take_sample(tw_workshop *host, const tw_strips *strips, sampling *sample) {
    const tw_catalogue *catalogue = strips->catalogue;
    const int count = TW_MIN((int)sqrt((double)catalogue->count), MOST_SAMPLES);
    *sample = (sampling){NULL, count, catalogue->count};
    TW_TRY(tw_take(host, (size_t)count * sizeof(specimen), &sample->specimens));
    for (int i = 0; i < count; i++) {
        const tw_run run = run_of(sample, i);
        const uint32_t point = strips->order[(run.first + run.end) / 2];
        sample->specimens[i].point = tw_direction(catalogue->ra[point], catalogue->dec[point]);
    }
    return for_specimens(host->context, count, size_cells, sample);
}

/* A ring is as wide as the home, but the cells that it crosses are visited whole. Past a few edges,
 * a lookup is quicker than a test for each. */
static double tests_for(const tw_pairs_job *job, double chord, double home, double other) {
    const double edges = tw_edges_near(job, chord, 0.7 * home + 0.3 * other);
    return TW_MIN(edges, 8);
}

static double work_of(const judging *all, int index) {
    const tw_pairs_job *job = all->job;
    const sampling *others = &all->others;
    const specimen *home = &all->homes.specimens[index];
    const double near =
        job->same ? home->neighbourhood
                  : neighbourhood(home->point, others, index * others->count / all->homes.count);
    const double reach = 1.25 * sqrt(job->edges[job->edge_count - 1]) + home->radius;
    double tests = 0;
    for (int i = job->same ? index + 1 : 0; i < others->count; i++) {
        const double chord2 = tw_chord2(home->point, others->specimens[i].point);
        if (chord2 < reach * reach && chord2 > near * near)
            tests += tests_for(job, sqrt(chord2), home->radius, others->specimens[i].radius);
    }
    /* Nearer than the sample can tell, half the area at a time. */
    double share = NEIGHBOURS / (job->same ? 4.0 : 2.0);
    double chord = 0.85 * near;
    for (int halving = 0; halving < HALVINGS; halving++) {
        tests += share * tests_for(job, chord, home->radius, cell_radius(near, others));
        share /= 2;
        chord *= sqrt(0.5);
    }
    return for_walks + for_a_tree + tests * stands_for(others);
}

static void judge_homes(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const judging *all = shared;
    for (int home = (int)first; home < end; home++)
        all->homes.specimens[home].work = work_of(all, home);
}

static double total_work(const sampling *homes) {
    double total = 0;
    for (int i = 0; i < homes->count; i++)
        total += homes->specimens[i].work;
    return total;
}

/* A part also builds the tree of all that it reaches, however small it is. The cuts may not depend
 * on the number of parts, so that is spread over its homes as if there were a usual number. */
static void add_halos(const judging *all, const tw_strips strips[2], double degrees) {
    const double usual_parts = 16;
    const bool same = all->job->same;
    const double share = total_work(&all->homes) * stands_for(&all->homes) / usual_parts;
    for (int i = 0; i < all->homes.count; i++) {
        const tw_run halo = tw_halo_of(strips, same, run_of(&all->homes, i), degrees);
        all->homes.specimens[i].work *= 1 + for_a_tree * (double)tw_run_length(halo) / share;
    }
}

/* The place before which the homes have so much of the work. */
static int64_t cut_at(const sampling *homes, uint64_t fraction) {
    double rest = total_work(homes) * ((double)fraction / (double)TW_WHOLE);
    for (int i = 0; fraction < TW_WHOLE && i < homes->count; i++) {
        const double work = homes->specimens[i].work;
        const tw_run run = run_of(homes, i);
        if (rest < work)
            return run.first + (int64_t)(rest / work * (double)tw_run_length(run));
        rest -= work;
    }
    return homes->points;
}

tw_status tw_find_homes(tw_workshop *host, const tw_pairs_job *job, const tw_strips strips[2],
                        double degrees, tw_extent extent, tw_run *homes) {
    judging all = {.job = job};
    TW_TRY(take_sample(host, &strips[0], &all.homes));
    all.others = all.homes;
    if (!job->same)
        TW_TRY(take_sample(host, &strips[1], &all.others));
    TW_TRY(for_specimens(host->context, all.homes.count, judge_homes, &all));
    add_halos(&all, strips, degrees);
    *homes = (tw_run){cut_at(&all.homes, extent.from), cut_at(&all.homes, extent.to)};
    return TW_OK;
}
