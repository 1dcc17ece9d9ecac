#include "pairs/workload.h"

#include "pairs/lookup.h"

enum { SAMPLES = 40, NEIGHBOURS = 3, HALVINGS = 16 };

typedef struct {
    tw_vector points[SAMPLES];
    int count;
    double stands_for; /* the catalogue's points for each of these */
} sampling;

static tw_status take_sample(tw_workshop *workshop, const tw_side *side, sampling *sample) {
    tw_build build = {.catalogue = side->catalogue};
    const int64_t points = side->catalogue.count;
    sample->count = (int)TW_MIN(TW_MIN(points, SAMPLES), NEIGHBOURS + 1 + points / 256);
    sample->stands_for = (double)points / sample->count;
    TW_TRY(tw_take(workshop, sizeof sample->points, &build.samples));
    TW_TRY(tw_run_stage(workshop, TW_STAGE_sample, &build, 0, sample->count));
    return tw_fetch(workshop, sample->points, build.samples,
                    (size_t)sample->count * sizeof(tw_vector));
}

/* The radius within which a point has NEIGHBOURS of a sample, beside any that is the point itself.
 * The catalogue is taken to be even there. */
static double neighbourhood(tw_vector point, const sampling *sample) {
    double nearest[NEIGHBOURS + 1] = {4, 4, 4, 4};
    for (int i = 0; i < sample->count; i++) {
        double chord2 = tw_chord2(point, sample->points[i]);
        for (int rank = 0; rank <= NEIGHBOURS; rank++) {
            const double farther = TW_MAX(chord2, nearest[rank]);
            nearest[rank] = TW_MIN(chord2, nearest[rank]);
            chord2 = farther;
        }
    }
    return sqrt(nearest[NEIGHBOURS]) + 1e-12;
}

static double cell_radius(double neighbourhood, const sampling *sample) {
    return fmin(1.2 * neighbourhood * sqrt(TW_FAN / (NEIGHBOURS * sample->stands_for)), 1);
}

static void add_pairs(tw_pairs_job *job, double pairs, double chord, const double radii[2]) {
    /* A ring is as wide as the home, but the other cells are visited whole. */
    const double edges = tw_edges_near(job, chord, radii[0] + radii[1]);
    job->workload.tests += pairs * edges * (radii[0] + radii[1] / 8) / (radii[0] + radii[1]);
    job->workload.touched += pairs * fmin(edges, 1);
}

tw_status tw_estimate_workload(tw_workshop *workshop, tw_pairs_job *job) {
    job->workload = (tw_workload){0};
    if (tw_all_pairs(job) == 0)
        return TW_OK;
    for (tw_span rest = tw_open_edges(job); rest.from < rest.to; job->workload.windows++)
        rest.from = tw_next_window(job->edges, rest, job->edge_count).span.to;
    sampling samples[2];
    for (int side = 0; side < 2 - job->same; side++)
        TW_TRY(take_sample(workshop, &job->sides[side], &samples[side]));
    const sampling *others = &samples[!job->same];
    const double pairs = tw_all_pairs(job) / (samples[0].count * others->count);
    for (int i = 0; i < samples[0].count; i++) {
        const tw_vector point = samples[0].points[i];
        const double near = neighbourhood(point, others);
        const double radii[] = {cell_radius(neighbourhood(point, &samples[0]), &samples[0]),
                                cell_radius(near, others)};
        for (int j = 0; j < others->count; j++) {
            const double chord = sqrt(tw_chord2(point, others->points[j]));
            if (chord > near)
                add_pairs(job, pairs, chord, radii);
        }
        /* Nearer than the sample can tell, half the area at a time. */
        double share = fmin(NEIGHBOURS + 1, others->count) / 2;
        double chord = 0.85 * near;
        for (int halving = 0; halving < HALVINGS && chord > radii[0] / 2; halving++) {
            add_pairs(job, pairs * share, chord, radii);
            share /= 2;
            chord *= sqrt(0.5);
        }
        add_pairs(job, 2 * pairs * share, chord, radii);
    }
    return TW_OK;
}

tw_status tw_estimate_on_host(tw_context *context, tw_pairs_job *job) {
    tw_workshop workshop = tw_host_workshop(context);
    return tw_close_workshop(&workshop, tw_estimate_workload(&workshop, job));
}

double tw_lookups(const tw_pairs_job *job, double windows) {
    const double first_meetings = job->workload.touched + 1;
    const double meetings =
        1 + TW_FIT(2.8) * job->workload.tests * (windows - 1) / job->edge_count / first_meetings;
    /* Cells that span about eight windows overflow the keys, and are left to float64. */
    return first_meetings * meetings *
           (1 + TW_FIT(1.32) * fmin(meetings * meetings / TW_FIT(98.7), 1));
}

double tw_walks(const tw_pairs_job *job) {
    const double points = (double)tw_second_side(job)->catalogue.count / TW_MAX(job->patches, 1);
    const double cells_across = sqrt(fmin(points / TW_FAN + 1, TW_FAN * TW_FAN));
    return tw_home_count(job) * job->edge_count * (job->same ? 1 : TW_FIT(0.737)) *
               (job->patches ? TW_FIT(1.28) : 1) +
           TW_FIT(0.702) * job->workload.tests / (TW_FAN * TW_FAN * cells_across);
}
