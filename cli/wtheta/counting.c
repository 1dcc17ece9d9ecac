#include "wtheta/counting.h"

#include <math.h>
#include <stdio.h>

#include "failure.h"
#include "library.h"
#include "team/team.h"
#include "wtheta/clock.h"

typedef struct {
    tw_context *context;
    const wtheta_arguments *arguments;
    const survey *all;
    checkpoint *progress;
    measurement *result;
    term *term;    /* in hand */
    uint64_t *own; /* the totals of this rank's share of a round */
} counter;

/* The pairs in each part that a term has to count. */
static double pairs_in_part(const survey *all, const term *of) {
    if (!of->name || of->reused)
        return 0;
    const double first = (double)points_of(all, of->roles[0]).count;
    const double second = of->sides == 2 ? (double)points_of(all, of->roles[1]).count : first / 2;
    return first * second / PARTS;
}

/* How many times the work of the next `parts` is left after them. */
static double work_ahead(const counter *run, int64_t parts) {
    const double now = (double)parts * pairs_in_part(run->all, run->term);
    double left = 0;
    for (const term *each = run->term; each < run->result->terms + TERMS; each++)
        left += (double)(PARTS - each->done) * pairs_in_part(run->all, each);
    return fmax(left - now, 0) / (now + 1);
}

static void add_totals(void *user, const void *totals, size_t size) {
    const counter *run = user;
    if (size != (size_t)run->result->words * sizeof(uint64_t))
        fail("the ranks have read different bins or patches");
    conclude_quietly(run->context, tw_add_pair_totals(run->context, &run->result->options,
                                                      run->term->totals, totals));
}

/* Counts the next `parts` of the term, and returns the seconds that the slowest rank took. */
static double count_round(counter *run, int64_t parts) {
    const double began = seconds_now();
    term *each = run->term;
    const tw_catalogue first = points_of(run->all, each->roles[0]);
    const tw_catalogue second = points_of(run->all, each->roles[1]);
    const int64_t ranks = team_size();
    const int64_t from = each->done * ranks + parts * team_rank();
    tw_set_work_ahead(run->context, work_ahead(run, parts));
    begin_part(each->done, parts, PARTS);
    conclude(run->context,
             tw_count_pair_parts(run->context, &first, each->sides == 2 ? &second : NULL,
                                 &run->result->options, from, from + parts, PARTS * ranks,
                                 run->own),
             &run->arguments->common);
    team_gather(run->own, (size_t)run->result->words * sizeof *run->own, add_totals, run);
    each->done += parts;
    keep_up(run->progress, run->result);
    return 1e-6 * (double)team_largest((int64_t)(1e6 * (seconds_now() - began)) + 1);
}

/* Each round orders the points again, so rounds are as few as the interval allows. The first is one
 * that would end in time at the slowest rate, and each later one is sized by the last. An interval
 * that the first does not fit three times is stretched, since its time may be all overhead. */
static void count_rest(counter *run) {
    const double slowest_pairs_per_second = 1e8;
    const double fewest_parts = PARTS / 4096.0;
    const term *each = run->term;
    double interval = run->arguments->interval;
    const double safe =
        interval * team_size() * slowest_pairs_per_second / (pairs_in_part(run->all, each) + 1e-9);
    const double least = run->arguments->checkpoint ? fmax(safe, fewest_parts) : PARTS;
    double parts = least;
    for (bool first = true; each->done < PARTS; first = false) {
        parts = fmin(parts, (double)(PARTS - each->done));
        const double seconds = count_round(run, (int64_t)parts);
        interval = first ? fmax(interval, 3 * seconds) : interval;
        parts = fmax(parts * interval / seconds, least);
    }
}

static void announce(const counter *run) {
    const term *each = run->term;
    if (each->reused)
        fprintf(stderr, "%s: reused from %s\n", each->name, run->arguments->counts);
    else if (each->done)
        fprintf(stderr, "%s: resumed from %s at %.2f%%\n", each->name, run->arguments->checkpoint,
                100.0 * (double)each->done / PARTS);
    else
        fprintf(stderr, "%s: counting\n", each->name);
}

static void count_term(counter *run) {
    term *each = run->term;
    if (team_rank() == 0 && !each->totals)
        each->totals = empty_totals(run->context, run->result);
    count_rest(run);
    if (team_rank() == 0)
        conclude_quietly(run->context, tw_finish_pair_totals(run->context, &run->result->options,
                                                             each->totals, &each->counts));
    if (!run->arguments->checkpoint) {
        free(each->totals);
        each->totals = NULL;
    }
}

void count_terms(tw_context *context, const wtheta_arguments *arguments, const survey *all,
                 checkpoint *progress, measurement *result) {
    counter run = {context, arguments, all, progress, result, NULL, empty_totals(context, result)};
    for (term_kind t = RR; t < TERMS; t++)
        result->terms[t].done = team_largest(result->terms[t].done);
    for (run.term = result->terms; run.term < result->terms + TERMS; run.term++) {
        if (run.term->name && arguments->common.explain)
            announce(&run);
        if (run.term->name && !run.term->reused)
            count_term(&run);
    }
    free(run.own);
}
