/* The textbook recurrence in 128-bit integers, which no sequence can overflow. It defines the
 * answer, and decodes what the faster variants leave undecided. */

#include <stdlib.h>

#include "viterbi/observed.h"
#include "viterbi/variants.h"

typedef __int128 sum;

#define FORBIDDEN INT64_MIN
#define UNREACHED (-((sum)1 << 126))

enum { MOST_HALVINGS = 41 };

typedef struct {
    tw_context *context;
    const tw_viterbi_job *job;
    /* The allowed transitions, in the order of their targets and then of their sources. */
    const int64_t *firsts; /* for each target, and one more */
    const uint16_t *sources;
    const int64_t *weights;
    int64_t room; /* the steps for which a thread may keep predecessors */
    atomic_bool *out_of_memory;
} batch;

/* One sequence, and what a thread needs to decode it. */
typedef struct {
    const batch *batch;
    int64_t first, end;
    int64_t dead_end;
    uint16_t *predecessors; /* [step][state] */
    sum *next;
} decoder;

static int64_t rounded(const tw_scores *scores, double score) {
    const double steps = tw_on_grid(score, scores->scale);
    return steps == -INFINITY ? FORBIDDEN : (int64_t)steps;
}

static sum plus(sum value, int64_t score) {
    return value == UNREACHED || score == FORBIDDEN ? UNREACHED : value + score;
}

/* Turns the values of the step before into those of `step`. False if the decoding is over. */
static bool advance(decoder *d, int64_t step, sum *values, uint16_t *predecessors) {
    const batch *b = d->batch;
    const tw_scores *scores = &b->job->scores;
    const int states = scores->states;
    bool alive = false;
    for (int to = 0; to < states; to++) {
        const int64_t emission = rounded(scores, tw_emission(scores, step, to));
        sum best = UNREACHED;
        if (step == d->first)
            best = plus(0, rounded(scores, tw_table_row(scores, TW_START_ROW)[to]));
        predecessors[to] = 0;
        const int64_t end = step > d->first && emission != FORBIDDEN ? b->firsts[to + 1] : 0;
        for (int64_t way = b->firsts[to]; way < end; way++) {
            const uint16_t from = b->sources[way];
            if (values[from] + b->weights[way] > best && values[from] != UNREACHED) {
                best = values[from] + b->weights[way];
                predecessors[to] = from;
            }
        }
        d->next[to] = plus(best, emission);
        alive |= d->next[to] != UNREACHED;
    }
    memcpy(values, d->next, (size_t)states * sizeof *values);
    if (!alive)
        d->dead_end = step - d->first;
    const double done = (double)step / (double)tw_all_steps(b->job);
    return alive && tw_progress_report(&b->context->progress, done);
}

/* The best state to end in, or -1. */
static int last_state(decoder *d, const sum *values) {
    const tw_scores *scores = &d->batch->job->scores;
    sum best = UNREACHED;
    int last = -1;
    for (int state = 0; state < scores->states; state++) {
        const sum value =
            plus(values[state], rounded(scores, tw_table_row(scores, TW_END_ROW)[state]));
        if (value > best) {
            best = value;
            last = state;
        }
    }
    if (last < 0)
        d->dead_end = d->end - d->first;
    return last;
}

/* Writes the path from `first` up to `end`, given the values before it and, unless it ends the
 * sequence, its last state. Returns the state before it, or -1 if the decoding is over. Steps for
 * which there is no room are halved at a checkpoint, which goes after the values. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static int trace(decoder *d, int64_t first, int64_t end, sum *values, int state) {
    const int64_t states = d->batch->job->scores.states;
    if (end - first > d->batch->room) {
        const int64_t middle = first + (end - first) / 2;
        sum *checkpoint = memcpy(values + states, values, (size_t)states * sizeof *values);
        for (int64_t step = first; step < middle; step++)
            if (!advance(d, step, checkpoint, d->predecessors))
                return -1;
        state = trace(d, middle, end, checkpoint, state);
        return state < 0 ? -1 : trace(d, first, middle, values, state);
    }
    for (int64_t step = first; step < end; step++)
        if (!advance(d, step, values, d->predecessors + (step - first) * states))
            return -1;
    if (end == d->end)
        state = last_state(d, values);
    for (int64_t step = end - 1; state >= 0 && step >= first; step--) {
        tw_set_state(d->batch->job->paths, step, (uint32_t)state);
        state = d->predecessors[(step - first) * states + state];
    }
    return state;
}

static double rescore(const tw_viterbi_job *job, int64_t first, int64_t end) {
    uint32_t states[1 + TW_BLOCK_STEPS] = {0};
    sum total = 0;
    for (int64_t step = first; step < end; step += TW_BLOCK_STEPS) {
        const int steps = (int)TW_MIN(end - step, TW_BLOCK_STEPS);
        states[0] = states[TW_BLOCK_STEPS];
        for (int t = 0; t < steps; t++)
            states[1 + t] = tw_get_state(job->paths, step + t);
        const tw_block block = {step, steps, step == first, step + steps == end, states + 1};
        total += tw_block_score(&job->scores, block);
    }
    return tw_log_probability(total);
}

static void decode(const batch *b, int64_t sequence) {
    const tw_viterbi_job *job = b->job;
    const size_t states = (size_t)job->scores.states;
    const int64_t length = tw_length(job, sequence);
    const size_t rows = (size_t)TW_MIN(length, b->room);
    sum *values = calloc((length > b->room ? MOST_HALVINGS + 2 : 2) * states, sizeof *values);
    uint16_t *predecessors = malloc(rows * states * sizeof *predecessors);
    decoder d = {b,           job->offsets[sequence], job->offsets[sequence + 1],
                 TW_HAS_PATH, predecessors,           values};
    if (!values || !predecessors) {
        *b->out_of_memory = true;
    } else if (trace(&d, d.first, d.end, values + states, 0) >= 0) {
        job->log_probabilities[sequence] = rescore(job, d.first, d.end);
        job->dead_ends[sequence] = TW_HAS_PATH;
    } else {
        tw_give_up(job, sequence, d.dead_end);
    }
    free(predecessors);
    free(values);
}

static void decode_some(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const batch *b = shared;
    for (int64_t sequence = first; sequence < end; sequence++)
        if (b->job->dead_ends[sequence] == TW_UNDECIDED)
            decode(b, sequence);
}

/* `firsts` comes as zeros. While a target's list fills, the entry after its own is its end. */
static bool list_ways(tw_context *context, const tw_viterbi_job *job, int64_t *firsts,
                      uint16_t *sources, int64_t *weights) {
    const tw_scores *scores = &job->scores;
    const tw_numbers transitions = scores->transitions;
    const int64_t states = scores->states;
    for (int to = 1; to < states; to++)
        firsts[to + 1] = firsts[to] + job->degrees[to - 1];
    for (int from = 0; from < states; from++) {
        if (!tw_progress_report(&context->progress, 0))
            return false;
        for (int to = 0; to < states; to++)
            if (tw_is_allowed(transitions.logs, tw_number(transitions, from * states + to))) {
                sources[firsts[to + 1]] = (uint16_t)from;
                weights[firsts[to + 1]++] = rounded(scores, tw_transition(scores, from, to));
            }
    }
    return true;
}

tw_status tw_viterbi_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_viterbi_job *job = problem;
    const size_t states = (size_t)job->scores.states;
    TW_TRY(tw_check_observed(context, job));
    int64_t *firsts = calloc(states + 1, sizeof *firsts);
    uint16_t *sources = malloc(((size_t)job->allowed + 1) * sizeof *sources);
    int64_t *weights = malloc(((size_t)job->allowed + 1) * sizeof *weights);
    atomic_bool out_of_memory = !firsts || !sources || !weights;
    tw_status status = TW_OK;
    if (firsts && sources && weights && list_ways(context, job, firsts, sources, weights)) {
        const double fitting = job->budget / plan->cost.threads / (double)states / sizeof(uint16_t);
        const int64_t room = (int64_t)TW_CLAMP(fitting, 1, (double)job->longest);
        const batch b = {context, job, firsts, sources, weights, room, &out_of_memory};
        const tw_loop loop = tw_planned_loop(plan, job->count, decode_some, &b);
        status = tw_parallel_for(context, &loop);
    }
    free(weights);
    free(sources);
    free(firsts);
    return out_of_memory ? TW_OUT_OF_MEMORY(context) : status;
}

tw_cost tw_viterbi_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa;
    (void)setting;
    const tw_viterbi_job *job = problem;
    const double states = job->scores.states;
    const double steps = (double)tw_all_steps(job);
    const double halvings = fmax(log2(2 * states * (double)job->longest / job->budget), 0);
    const double cycles =
        steps * (1 + halvings / 2) *
        (TW_FIT(55.1) +
         (tw_observes_symbols(job->scores.kind) ? TW_FIT(21.5) : TW_FIT(84.3)) * states +
         TW_FIT(5.15) * job->allowed);
    tw_cost cost = tw_share_among_threads(&machine->cpu, cycles / machine->cpu.hertz,
                                          steps / (double)job->longest);
    cost.seconds += (TW_FIT(488.0) + TW_FIT(1.74) * states * states + TW_FIT(8.21) * job->allowed) /
                    machine->cpu.hertz;
    return cost;
}
