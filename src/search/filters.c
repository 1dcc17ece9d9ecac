#include "search/filters.h"

#include <math.h>

enum { GROUP = 32 }; /* targets of an outline, roughly */

double tw_search_working_bound(const tw_search_problem *problem) {
    const double typical_nearest = 0.3; /* edits a symbol */
    return fmin(problem->bound, tw_search_is_ranked(&problem->job->sink)
                                    ? typical_nearest * problem->rows
                                    : INFINITY);
}

static double common_lengths(const tw_search_job *job) {
    return 3.5 * job->length_spread + 1;
}

double tw_search_length_share(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    if (job->sink.mode != TW_EDIT_GLOBAL)
        return 1;
    const double share = fmin((2 * tw_search_working_bound(problem) + 1) / common_lengths(job), 1);
    return job->sink.meets == TW_MEETS_LATER ? share / 2 : share;
}

/* With the targets in order of letters. Those of a group then agree in as many bits as it takes to
 * tell the groups apart, if their letters vary that much, and the edits that these bits force
 * follow Poisson's law. But a self-join no longer has groups that are all earlier than a query. */
static double ordered_share(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    const double present = 1 - exp(-problem->rows * fmax(job->collision, 1.0 / 32));
    const double varying = fmin(1 / job->collision, 32) * 4 * present * (1 - present);
    const double groups = (double)job->targets.count / GROUP / common_lengths(job);
    const double mean = 0.42 * fmin(log2(1 + groups), varying);
    const double bound = fmin(tw_search_working_bound(problem), 32);
    double term = exp(-mean);
    double passing = term;
    for (int edits = 1; edits <= bound + 0.5; edits++)
        passing += term *= mean / edits;
    return tw_search_length_share(problem) * passing * (job->sink.meets == TW_MEETS_LATER ? 2 : 1);
}

bool tw_search_orders_letters(const tw_search_job *job, tw_device device) {
    if (!tw_search_has_outlines(job) || job->corpus.host.iupac)
        return false;
    /* In cycles of the host, for each target. */
    const double ordering = 60;
    const double meeting = device == TW_DEVICE_CPU ? 4 : 0.03;
    const double saved = tw_search_length_share(&job->whole) - ordered_share(&job->whole);
    return saved * (double)job->whole.count * meeting > ordering;
}

double tw_search_outline_share(const tw_search_problem *problem, tw_device device) {
    if (problem->job->matrix)
        return 1;
    return tw_search_orders_letters(problem->job, device) ? ordered_share(problem)
                                                          : tw_search_length_share(problem);
}

/* Strings that start alike are taken to be related, and a pattern may well have a hit besides. */
double tw_search_lasting_groups(const tw_search_job *job, double groups, int lanes) {
    return fmin(1 + groups * (1 - pow(1 - job->common_start, lanes)), groups);
}
