#include "edit/problem.h"

#include <inttypes.h>

#include "edit/band.h"
#include "edit/variants.h"
#include "sort/variants.h"

tw_status tw_edit_refuse_string(tw_context *context, const char *name, int64_t index, int fault) {
    if (fault & TW_EDIT_TOO_LONG)
        return TW_FAIL(context, TW_ERROR_LIMIT,
                       "%s %" PRId64 " is longer than the limit of %d symbols", name, index,
                       TW_MAX_LENGTH);
    return TW_FAIL(context, TW_ERROR_ARGUMENT, "the offsets of %s %" PRId64 " are negative or fall",
                   name, index);
}

tw_status tw_edit_check_census(tw_context *context, const tw_edit_job *job,
                               const tw_edit_census *census) {
    if (!census->fault)
        return TW_OK;
    const int64_t index = (int64_t)(~census->fault / TW_EDIT_FAULT_KINDS);
    const int fault = (int)(~census->fault % TW_EDIT_FAULT_KINDS);
    return fault & TW_EDIT_IN_TARGET
               ? tw_edit_refuse_string(context, "target", index * job->target_step, fault)
               : tw_edit_refuse_string(context, "query", index, fault);
}

/* A probe may also be lost in strings that are alike but rearranged. So it takes nearly all of them
 * to find strings unrelated, and a mixed finding says nothing. */
static double divergence_of(const tw_edit_census *census) {
    const int fewest_lost = 9; /* edits with which any piece of DNA is found */
    int probes = 0;
    int lost = 0;
    int edits = 0;
    for (const uint8_t *probe = census->probes; probe < census->probes + TW_EDIT_PROBES; probe++) {
        probes += *probe > 0;
        lost += *probe > fewest_lost;
        edits += TW_MAX(*probe - 1, 0);
    }
    if (probes < TW_EDIT_PROBES / 2 || (3 * lost > probes && lost < probes))
        return 0;
    const double found = (edits + 1.0) / (probes * TW_EDIT_PROBE_ROWS);
    return lost == probes ? TW_CLAMP(1.1 * found, 0.52, 0.95) : 1.05 * found;
}

void tw_edit_describe(tw_edit_problems *problems, const tw_edit_job *job,
                      const tw_edit_alphabet *alphabet, const tw_edit_census *census) {
    problems->parts = (tw_parts){&tw_edit_operation, 0, problems->classes, sizeof(tw_edit_problem)};
    const double divergence = divergence_of(census);
    for (int c = 0; c < TW_EDIT_CLASSES; c++) {
        const tw_edit_tally *tally = &census->classes[c];
        if (!tally->pairs)
            continue;
        double pairs = (double)tally->pairs;
        problems->classes[problems->parts.count++] =
            (tw_edit_problem){.job = job,
                              .alphabet = alphabet,
                              .pairs = (int64_t)tally->pairs,
                              .rows = (double)tally->rows / pairs,
                              .columns = (double)tally->columns / pairs,
                              .limit = (double)tally->limits / pairs,
                              .max_rows = (int32_t)tally->max_rows,
                              .max_columns = (int32_t)tally->max_columns,
                              .divergence = divergence};
    }
}

bool tw_edit_needs_order(const tw_edit_problems *problems) {
    /* The order resolves columns only to a quarter, and costs about as much as 16 of them. */
    const tw_edit_problem *only = &problems->classes[0];
    return problems->parts.count > 1 || only->max_columns > 1.25 * only->columns + 16;
}

tw_status tw_edit_order_pairs(tw_context *context, tw_edit_problems *problems, const uint32_t *keys,
                              int64_t *order, tw_device device) {
    const tw_sort_job sort = {.keys = keys,
                              .sorted_values = order,
                              .count = problems->classes[0].job->count,
                              .type = TW_UINT32,
                              .value_size = sizeof *order};
    TW_TRY(tw_run_inner(context, &tw_sort_operation, &sort, device));
    for (int c = 0; c < problems->parts.count; c++) {
        problems->classes[c].order = order;
        order += problems->classes[c].pairs;
    }
    return TW_OK;
}

int tw_edit_passes(const tw_edit_job *job, tw_edit_job passes[2]) {
    passes[0] = *job;
    if (job->mode != TW_EDIT_INFIX || !job->starts)
        return 1;
    if (!job->ends) /* each start replaces its end */
        passes[0].ends = job->starts;
    passes[1] = passes[0];
    passes[1].mode = TW_EDIT_PREFIX;
    passes[1].backward = true;
    passes[1].share *= 0.1F;
    passes[0].share *= 0.9F;
    passes[0].starts = NULL;
    return 2;
}

static const double divergences[] = {0.02, 0.08, 0.2, 0.52};

int tw_edit_scenarios(const tw_edit_problem *problem) {
    return problem->divergence > 0 || tw_edit_takes_one_pass(problem->job) ? 1
                                                                           : TW_COUNT(divergences);
}

double tw_edit_scenario_distance(const tw_edit_problem *problem, int scenario) {
    if (tw_edit_takes_one_pass(problem->job))
        return problem->limit;
    const double divergence = problem->divergence > 0 ? problem->divergence : divergences[scenario];
    const double distance = tw_edit_mean_floor(problem) + divergence * problem->rows;
    return TW_MIN(distance, problem->limit);
}

double tw_edit_chance_beyond(const tw_edit_problem *problem, double distance, double k) {
    if (k >= problem->limit || tw_edit_takes_one_pass(problem->job))
        return k < problem->limit;
    /* Probes measure a low divergence best. A scenario stands for all the distances around it. */
    const double doubt =
        problem->divergence > 0 && problem->divergence < 0.4 ? TW_FIT(0.137) : TW_FIT(0.522);
    const double chance = 0.5 + (distance - k) / (2 * doubt * distance + 1);
    return TW_CLAMP(chance, 0, 1);
}

double tw_edit_band_width(const tw_edit_problem *problem, double k) {
    tw_edit_band band = tw_edit_band_for(problem->job->mode, (int32_t)problem->rows,
                                         (int32_t)problem->columns, (int32_t)k);
    return TW_MAX((double)band.high - band.low + 1, 1);
}
