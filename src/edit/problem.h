/* One class of a batch: the problem that the planner weighs and a variant runs. */
#ifndef TW_EDIT_PROBLEM_H
#define TW_EDIT_PROBLEM_H

#include "edit/alphabet.h"
#include "edit/census.h"
#include "tune/planner.h"

typedef struct tw_edit_problem {
    const tw_edit_job *job;
    const tw_edit_alphabet *alphabet;
    int64_t pairs;
    const int64_t
        *order; /* their indexes, on the job's device; NULL for the whole batch in order */
    double rows, columns, limit; /* means */
    int32_t max_rows, max_columns;
    double divergence; /* the edits a row that probes lead one to expect, or 0 if they do not say */
} tw_edit_problem;

static inline int64_t tw_edit_index(const tw_edit_problem *problem, int64_t slot) {
    return problem->order ? problem->order[slot] : slot;
}

_Static_assert((int)TW_EDIT_CLASSES <= (int)TW_MAX_PARTS, "each class is a part");

/* A problem for each class that has pairs. */
typedef struct tw_edit_problems {
    tw_parts parts;
    tw_edit_problem classes[TW_EDIT_CLASSES];
} tw_edit_problems;

/* Turns a tw_edit_string_fault into an error. `name` is "query" or "target". */
tw_status tw_edit_refuse_string(tw_context *context, const char *name, int64_t index, int fault);

/* Turns a fault that the census found into an error. */
tw_status tw_edit_check_census(tw_context *context, const tw_edit_job *job,
                               const tw_edit_census *census);

void tw_edit_describe(tw_edit_problems *problems, const tw_edit_job *job,
                      const tw_edit_alphabet *alphabet, const tw_edit_census *census);

/* Whether the pairs are mixed enough to need ordering by tw_edit_key. */
bool tw_edit_needs_order(const tw_edit_problems *problems);

/* Sorts the pairs' indexes into `order` by their `keys`, and gives each class its stretch of them.
 * Both arrays have an entry for each pair, and are in the memory of `device`. */
tw_status tw_edit_order_pairs(tw_context *context, tw_edit_problems *problems, const uint32_t *keys,
                              int64_t *order, tw_device device);

/* Infix starts take a second job. Returns how many `job` needs, and fills them in. */
int tw_edit_passes(const tw_edit_job *job, tw_edit_job passes[2]);

/* About what the planner will find, from a few usual settings: for the models of other operations.
 */
tw_cost tw_edit_rough_cost(const tw_machine *machine, tw_device device, tw_isa isa,
                           const tw_edit_problem *problem);

/* Banded kernels take time in proportion to a distance that is not yet known. Cost models average
 * over equally likely scenarios: the probes' finding, or else divergences from strains of one
 * species to unrelated strings. */
int tw_edit_scenarios(const tw_edit_problem *problem);
double tw_edit_scenario_distance(const tw_edit_problem *problem, int scenario);

/* The chance that the limit `k` fails in a scenario with this distance. */
double tw_edit_chance_beyond(const tw_edit_problem *problem, double distance, double k);

/* The least distance that the mean lengths allow. */
static inline double tw_edit_mean_floor(const tw_edit_problem *problem) {
    return tw_edit_floor(problem->job->mode, (int32_t)problem->rows, (int32_t)problem->columns);
}

/* How many diagonals the band for the limit `k` has, for the mean lengths. */
double tw_edit_band_width(const tw_edit_problem *problem, double k);

#endif
