#include "viterbi/dead_ends.h"

#include <stdlib.h>

#include "tune/planner.h"
#include "viterbi/observed.h"

/* A set of states has a bit for each. */
typedef struct {
    const tw_viterbi_job *job;
    tw_progress *progress;
    int words;              /* of a set */
    const uint64_t *out_of; /* for each state, those that may follow it */
    const uint64_t *at_start, *at_end;
} graph;

static void collect_allowed(tw_numbers numbers, int64_t first, int states, uint64_t *set) {
    for (int state = 0; state < states; state++)
        set[state / 64] |= (uint64_t)tw_is_allowed(numbers.logs, tw_number(numbers, first + state))
                           << state % 64;
}

static bool may_emit(const tw_scores *scores, int64_t step, int state) {
    if (scores->kind < TW_OBSERVED_LIKELIHOODS)
        return tw_is_allowed(true, tw_emission(scores, step, state));
    return tw_is_allowed(scores->observed.logs,
                         tw_number(scores->observed, step * scores->states + state));
}

/* `known` has the states whose ways are in `entered`. Mostly they are the same at each step. */
static void enter(const graph *g, const uint64_t *alive, uint64_t *known, uint64_t *entered) {
    const size_t bytes = (size_t)g->words * sizeof *alive;
    uint64_t lost = 0;
    for (int word = 0; word < g->words; word++)
        lost |= known[word] & ~alive[word];
    if (lost) {
        memset(known, 0, bytes);
        memset(entered, 0, bytes);
    }
    for (int word = 0; word < g->words; word++) {
        for (uint64_t fresh = alive[word] & ~known[word]; fresh; fresh &= fresh - 1) {
            const uint64_t *ways =
                g->out_of + (int64_t)(word * 64 + __builtin_ctzll(fresh)) * g->words;
            for (int other = 0; other < g->words; other++)
                entered[other] |= ways[other];
        }
        known[word] = alive[word];
    }
}

/* TW_UNDECIDED if the sequence has a path. `sets` has room for three. */
static int64_t dead_end_of(const graph *g, int64_t sequence, uint64_t *sets) {
    const tw_viterbi_job *job = g->job;
    uint64_t *alive = memset(sets, 0, 3 * (size_t)g->words * sizeof *sets);
    uint64_t *known = alive + g->words;
    uint64_t *entered = known + g->words;
    for (int64_t t = 0; t < tw_length(job, sequence); t++) {
        if (t % 256 == 0 && !tw_progress_report(g->progress, 0))
            return TW_UNDECIDED;
        uint64_t any = 0;
        for (int word = 0; word < g->words; word++) {
            alive[word] = 0;
            for (uint64_t left = (t ? entered : g->at_start)[word]; left; left &= left - 1)
                if (may_emit(&job->scores, job->offsets[sequence] + t,
                             word * 64 + __builtin_ctzll(left)))
                    alive[word] |= left & -left;
            any |= alive[word];
        }
        if (!any)
            return t;
        enter(g, alive, known, entered);
    }
    for (int word = 0; word < g->words; word++)
        if (alive[word] & g->at_end[word])
            return TW_UNDECIDED;
    return tw_length(job, sequence);
}

static void search_some(const void *shared, void *scratch, int64_t first, int64_t end) {
    const graph *g = shared;
    for (int64_t sequence = first; sequence < end; sequence++) {
        if (g->job->dead_ends[sequence] != TW_UNDECIDED)
            continue;
        const int64_t dead_end = dead_end_of(g, sequence, scratch);
        if (dead_end != TW_UNDECIDED)
            tw_give_up(g->job, sequence, dead_end);
    }
}

static tw_cost cost_of(const tw_context *context, const tw_viterbi_job *job, int64_t *steps) {
    const tw_cpu_model cpu = tw_machine_of(context).cpu;
    double sequences = 0;
    for (int64_t sequence = 0; sequence < job->count; sequence++) {
        const bool undecided = job->dead_ends[sequence] == TW_UNDECIDED;
        sequences += undecided;
        *steps += undecided * tw_length(job, sequence);
    }
    const double cycles =
        (double)*steps * (20 + job->scores.states * (6.0 + 3 * job->scores.features));
    return tw_share_among_threads(&cpu, cycles / cpu.hertz, sequences);
}

tw_status tw_find_dead_ends(tw_context *context, const tw_viterbi_job *job) {
    const double began = tw_now();
    const tw_scores *scores = &job->scores;
    const int states = scores->states;
    const int words = TW_CEIL_DIV(states, 64);
    TW_TRY(tw_check_observed(context, job));
    uint64_t *sets = calloc((size_t)(states + 2) * (size_t)words, sizeof *sets);
    if (!sets)
        return TW_OUT_OF_MEMORY(context);
    uint64_t *at_end = sets + words;
    uint64_t *out_of = at_end + words;
    collect_allowed((tw_numbers){tw_table_row(scores, TW_START_ROW), false, true}, 0, states, sets);
    collect_allowed((tw_numbers){tw_table_row(scores, TW_END_ROW), false, true}, 0, states, at_end);
    for (int64_t from = 0; from < states; from++)
        collect_allowed(scores->transitions, from * states, states, out_of + from * words);

    int64_t steps = 0;
    const tw_plan plan = {.cost = cost_of(context, job, &steps)};
    const graph g = {job, &context->progress, words, out_of, sets, at_end};
    tw_loop loop = tw_planned_loop(&plan, job->count, search_some, &g);
    loop.scratch_bytes = 3 * (size_t)words * sizeof *sets;
    const tw_status status = tw_parallel_for(context, &loop);
    free(sets);
    tw_record_step(context, "find dead ends", TW_DEVICE_CPU, steps * (int64_t)tw_step_bytes(scores),
                   plan.cost, began);
    return tw_unless_cancelled(context, status);
}
