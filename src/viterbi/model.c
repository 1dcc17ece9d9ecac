#include "viterbi/model.h"

#include "viterbi/cpu/kernels.h"
#include "viterbi/gpu/census.h"

const char *tw_fault_of(bool logs, double number) {
    return isnan(number) ? "is NaN"
           : logs        ? "is a score of 1e9 or more"
           : number < 0  ? "is a negative probability"
                         : "is an infinite probability";
}

typedef struct {
    bool (*are_valid)(tw_numbers numbers, int64_t count);
    const double *(*scores_of)(tw_numbers numbers, int64_t first, int64_t count, double *room);
} loops;

static const loops *loops_for(const tw_context *context) {
#define LOOPS(name, isa) [isa] = {tw_are_valid_##name, tw_scores_of_##name},
    static const loops all[TW_ISA_COUNT] = {TW_FOR_EACH_ISA(LOOPS)};
    return &all[context->isa];
}

/* Refuses the first number of a matrix, or if `rows` is 0 of a vector, that is not valid. */
static tw_status check_scores(tw_context *context, const char *name, tw_numbers numbers, int rows,
                              int64_t columns) {
    const int64_t count = TW_MAX(rows, 1) * columns;
    if (loops_for(context)->are_valid(numbers, count))
        return TW_OK;
    for (int64_t i = 0; i < count; i++) {
        const double number = tw_number(numbers, i);
        if (tw_is_valid(numbers.logs, number))
            continue;
        const char *fault = tw_fault_of(numbers.logs, number);
        if (!rows)
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s[%d] %s", name, (int)i, fault);
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s[%d][%d] %s", name, (int)(i / columns),
                       (int)(i % columns), fault);
    }
    return TW_OK;
}

static tw_numbers numbers_of(const tw_hmm *model, const void *values) {
    return (tw_numbers){values, model->type == TW_FLOAT32, model->logs != 0};
}

/* An array with `columns` numbers for each state. */
static tw_status fetch_array(tw_places places, const tw_hmm *model, const void *values,
                             int64_t columns, tw_numbers *numbers) {
    *numbers = numbers_of(model, values);
    return tw_bring_home(places.home, tw_bytes_of_numbers(*numbers, model->states * columns),
                         &numbers->values);
}

static tw_status read_vector(tw_places places, const tw_hmm *model, const char *name,
                             const void *values, double *row, double *highest) {
    tw_numbers numbers = {0};
    if (values) {
        TW_TRY(fetch_array(places, model, values, 1, &numbers));
        TW_TRY(check_scores(places.host->context, name, numbers, 0, model->states));
    }
    *highest = -INFINITY;
    for (int state = 0; state < model->states; state++) {
        row[state] = values ? tw_score(numbers, state) : 0;
        *highest = TW_MAX(*highest, row[state]);
    }
    return TW_OK;
}

/* Marks the symbols that are observed, and then missing data and unknown symbols. */
static tw_status find_symbols(tw_places places, const tw_viterbi_job *job, bool **seen) {
    tw_scores scores = job->scores;
    TW_TRY(tw_bring_home(places.home, tw_observed_bytes(job), &scores.observed.values));
    TW_TRY(tw_take_zeros(places.host, (size_t)scores.symbols + 2, seen));
    for (int64_t step = 0; step < tw_all_steps(job); step++)
        (*seen)[tw_symbol_row(&scores, step)] = true;
    return TW_OK;
}

/* A few words of a large vocabulary need their own rows alone. The others are left unset. */
static tw_status read_emissions(tw_places places, const tw_hmm *model, const tw_viterbi_job *job,
                                double *rows) {
    tw_context *context = places.host->context;
    const int64_t states = model->states;
    const int64_t symbols = model->symbols;
    tw_numbers numbers;
    TW_TRY(fetch_array(places, model, model->emissions, symbols, &numbers));
    TW_TRY(check_scores(context, "emissions", numbers, model->states, symbols));
    bool *seen = NULL;
    if (tw_all_steps(job) < symbols)
        TW_TRY(find_symbols(places, job, &seen));
    for (int64_t symbol = 0; symbol < symbols; symbol++) {
        if (seen && !seen[symbol])
            continue;
        double *row = rows + symbol * states;
        for (int64_t state = 0; state < states; state++)
            row[state] = tw_number(numbers, state * symbols + symbol);
        loops_for(context)->scores_of((tw_numbers){row, false, numbers.logs}, 0, states, row);
    }
    for (int64_t state = 0; state < states; state++) {
        rows[symbols * states + state] = 0;
        rows[(symbols + 1) * states + state] = NAN;
    }
    return TW_OK;
}

static tw_status read_gaussians(tw_places places, const tw_hmm *model, double *rows) {
    const double log_two_pi = 1.8378770664093456;
    const int64_t states = model->states;
    tw_numbers means;
    tw_numbers variances;
    TW_TRY(fetch_array(places, model, model->means, model->features, &means));
    TW_TRY(fetch_array(places, model, model->variances, model->features, &variances));
    for (int state = 0; state < states; state++) {
        rows[state] = 0;
        for (int f = 0; f < model->features; f++) {
            const double mean = tw_number(means, (int64_t)state * model->features + f);
            const double variance = tw_number(variances, (int64_t)state * model->features + f);
            if (!isfinite(mean))
                return TW_FAIL(places.host->context, TW_ERROR_ARGUMENT, "means[%d][%d] is %s",
                               state, f, isnan(mean) ? "NaN" : "infinite");
            if (!(variance >= 1e-300 && variance <= 1e300))
                return TW_FAIL(places.host->context, TW_ERROR_ARGUMENT,
                               "variances[%d][%d] is %g, but must be from 1e-300 to 1e300", state,
                               f, variance);
            rows[state] -= 0.5 * (log_two_pi + tw_log(variance));
            rows[(2 * f + 1) * states + state] = mean;
            rows[(2 * f + 2) * states + state] = -0.5 / variance;
        }
    }
    return TW_OK;
}

static void count_on_host(tw_numbers numbers, int states, tw_transition_census *census) {
    int32_t *degrees = census->degrees;
    double highest = -INFINITY;
    bool valid = true;
    for (int64_t from = 0; from < states; from++)
        for (int to = 0; to < states; to++) {
            const double number = tw_number(numbers, from * states + to);
            degrees[to] += tw_is_allowed(numbers.logs, number);
            valid &= tw_is_valid(numbers.logs, number);
            if (__builtin_expect(number > highest, 0))
                highest = number;
        }
    census->highest = highest;
    census->valid = valid;
}

/* A small model's logarithms are taken once, rather than at each step of a path. */
static tw_status take_logarithms(tw_workshop *host, tw_scores *scores) {
    const int count = scores->states * scores->states;
    double *logarithms;
    TW_TRY(tw_take(host, (size_t)count * sizeof *logarithms, &logarithms));
    for (int i = 0; i < count; i++)
        logarithms[i] = tw_score(scores->transitions, i);
    scores->transitions = (tw_numbers){logarithms, false, true};
    return TW_OK;
}

/* By how much the worst transition falls short of the best, among those that it takes to connect
 * the states. Prim's algorithm finds it. */
static double reluctance_of(const tw_scores *scores) {
    const double *matrix = scores->transitions.values;
    const int states = scores->states;
    /* The states that are not connected yet, and the best link of each to those that are. */
    double links[TW_SMALL_MODEL] = {0};
    int others[TW_SMALL_MODEL] = {0};
    double best = -INFINITY;
    double worst = INFINITY;
    for (int state = 0; state < states; state++) {
        links[state] = -INFINITY;
        others[state] = state;
        best = TW_MAX(best, matrix[state * states + state]);
    }
    for (int left = states - 1, last = left; left > 0; left--) {
        int next = 0;
        for (int i = 0; i < left; i++) {
            const double forth = matrix[last * states + others[i]];
            const double back = matrix[others[i] * states + last];
            links[i] = TW_MAX(links[i], TW_MAX(forth, back));
            next = links[i] > links[next] ? i : next;
        }
        best = TW_MAX(best, links[next]);
        worst = links[next] > -INFINITY ? TW_MIN(worst, links[next]) : worst;
        last = others[next];
        others[next] = others[left - 1];
        links[next] = links[left - 1];
    }
    return worst < best ? best - worst : 0;
}

/* For a large model: by how much its middle state prefers staying to any change. */
static tw_status sample_reluctance(tw_places places, const tw_hmm *model, double *reluctance) {
    const int middle = model->states / 2;
    tw_numbers row = numbers_of(model, model->transitions);
    const size_t before = tw_bytes_of_numbers(row, (int64_t)middle * model->states);
    TW_TRY(fetch_array(places, model, (const char *)row.values + before, 1, &row));
    int best = 0;
    for (int to = 1; to < model->states; to++)
        if (to != middle && tw_number(row, to) > tw_number(row, best))
            best = to;
    const double gap = tw_score(row, middle) - tw_score(row, best);
    *reluctance = gap > 0 && isfinite(gap) ? gap : 0;
    return TW_OK;
}

static tw_status read_transitions(tw_places places, const tw_hmm *model, tw_viterbi_job *job) {
    tw_context *context = places.host->context;
    tw_scores *scores = &job->scores;
    const int states = model->states;
    tw_transition_census census = {0};
    TW_TRY(tw_take_zeros(places.host, (size_t)states * sizeof(int32_t), &census.degrees));
    scores->transitions = numbers_of(model, model->transitions);
    if (places.home->device == TW_DEVICE_CUDA && states > TW_SMALL_MODEL)
        TW_TRY(tw_count_transitions_on_gpu(context, scores, &census));
    if (!census.valid) { /* not counted yet, or there is a fault to find */
        TW_TRY(fetch_array(places, model, model->transitions, states, &scores->transitions));
        count_on_host(scores->transitions, states, &census);
    }
    if (!census.valid)
        return check_scores(context, "transitions", scores->transitions, states, states);

    /* One step more, since the logarithm of a smaller number may be rounded higher. */
    const double highest = model->logs ? census.highest : tw_log(census.highest);
    scores->transition_top = tw_on_grid(highest, scores->scale) + !model->logs;
    job->degrees = census.degrees;
    job->one_way = states > 1;
    for (int state = 0; state < states; state++) {
        job->allowed += census.degrees[state];
        job->one_way &= census.degrees[state] <= state + 1;
        job->most_ways = TW_MAX(job->most_ways, census.degrees[state]);
    }
    for (int slice = 0; slice < TW_CEIL_DIV(states, TW_WARP); slice++)
        job->slice_lines += tw_slice_lines(job, slice);
    if (states > TW_SMALL_MODEL)
        return sample_reluctance(places, model, &job->reluctance);
    TW_TRY(take_logarithms(places.host, scores));
    job->reluctance = reluctance_of(scores);
    return TW_OK;
}

tw_status tw_read_model(tw_places places, const tw_hmm *model, tw_viterbi_job *job) {
    tw_scores *scores = &job->scores;
    const size_t states = (size_t)model->states;
    scores->states = model->states;
    scores->symbols = model->symbols;
    scores->features = model->features;
    double *table;
    TW_TRY(tw_take(places.host, tw_table_bytes(scores), &table));
    scores->table = table;

    double highest;
    TW_TRY(read_vector(places, model, "start", model->start, table, &highest));
    scores->start_top = tw_on_grid(highest, scores->scale);
    TW_TRY(read_transitions(places, model, job));
    TW_TRY(read_vector(places, model, "end", model->end, table + TW_END_ROW * states, &highest));
    scores->end_top = tw_on_grid(highest, scores->scale);
    if (model->symbols)
        return read_emissions(places, model, job, table + TW_EMISSION_ROWS * states);
    return model->features ? read_gaussians(places, model, table + TW_EMISSION_ROWS * states)
                           : TW_OK;
}
