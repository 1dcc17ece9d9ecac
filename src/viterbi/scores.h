/* The scores of a model and its observations, and their rounding: the same code on every device.
 * What the library refuses, such as a negative probability or an unknown symbol, scores NaN. */
#ifndef TW_VITERBI_SCORES_H
#define TW_VITERBI_SCORES_H

#include "truewarp.h"
#include "viterbi/log.h"

/* An array as the caller gave it. */
typedef struct tw_numbers {
    const void *values;
    bool single; /* float32 */
    bool logs;   /* scores rather than probabilities */
} tw_numbers;

/* The rows of a model's table, each of which has a float64 for every state. Emissions follow the
 * end: for symbols a row each, then one for missing data and one for an unknown symbol; for
 * Gaussians the log of the density at the mean, then for each feature the mean and -1 / (2 var). */
enum { TW_START_ROW, TW_END_ROW, TW_EMISSION_ROWS };

typedef struct tw_scores {
    int states;
    int symbols, features;
    tw_observed kind;
    tw_numbers observed, transitions;
    const double *table;
    double scale; /* steps of the grid in one nat */
    /* No rounded score of their kind is above these. */
    double start_top, end_top, transition_top;
} tw_scores;

TW_SHARED double tw_number(tw_numbers numbers, int64_t index) {
    return numbers.single ? (double)((const float *)numbers.values)[index]
                          : ((const double *)numbers.values)[index];
}

TW_SHARED double tw_score(tw_numbers numbers, int64_t index) {
    const double number = tw_number(numbers, index);
    return numbers.logs ? number : tw_log(number);
}

/* These two judge a number without taking its logarithm. */
TW_SHARED bool tw_is_valid(bool logs, double number) {
    return logs ? number < TW_MAX_SCORE : number >= 0 && number < INFINITY;
}

TW_SHARED bool tw_is_allowed(bool logs, double number) {
    return number > (logs ? -TW_MAX_SCORE : 0);
}

TW_SHARED const double *tw_table_row(const tw_scores *scores, int64_t row) {
    return scores->table + row * scores->states;
}

TW_SHARED double tw_transition(const tw_scores *scores, int from, int to) {
    return tw_score(scores->transitions, (int64_t)from * scores->states + to);
}

TW_SHARED bool tw_observes_symbols(tw_observed kind) {
    return kind == TW_OBSERVED_SYMBOLS || kind == TW_OBSERVED_BYTES;
}

TW_SHARED size_t tw_bytes_of_numbers(tw_numbers numbers, int64_t count) {
    return (size_t)count * (numbers.single ? sizeof(float) : sizeof(double));
}

/* Of what is observed at one step. */
TW_SHARED size_t tw_step_bytes(const tw_scores *scores) {
    if (tw_observes_symbols(scores->kind))
        return scores->kind == TW_OBSERVED_BYTES ? 1 : sizeof(int32_t);
    return tw_bytes_of_numbers(
        scores->observed, scores->kind == TW_OBSERVED_FEATURES ? scores->features : scores->states);
}

TW_SHARED int32_t tw_symbol(const tw_scores *scores, int64_t step) {
    return scores->kind == TW_OBSERVED_BYTES ? ((const uint8_t *)scores->observed.values)[step]
                                             : ((const int32_t *)scores->observed.values)[step];
}

/* Among the rows of emissions. */
TW_SHARED int tw_symbol_row(const tw_scores *scores, int64_t step) {
    const int32_t symbol = tw_symbol(scores, step);
    const int32_t missing = scores->kind == TW_OBSERVED_BYTES ? UINT8_MAX : TW_MISSING;
    const bool known = (uint32_t)symbol < (uint32_t)scores->symbols;
    return known ? symbol : scores->symbols + (symbol != missing);
}

TW_SHARED const double *tw_symbol_scores(const tw_scores *scores, int64_t step) {
    return tw_table_row(scores, TW_EMISSION_ROWS + tw_symbol_row(scores, step));
}

/* What one feature adds to the log of a state's density. */
TW_SHARED double tw_gaussian_term(const tw_scores *scores, int feature, int state, double x) {
    const double *means = tw_table_row(scores, TW_EMISSION_ROWS + 1 + 2 * feature);
    const double distance = x - means[state];
    return tw_times(tw_times(distance, means[scores->states + state]), distance);
}

TW_SHARED double tw_emission(const tw_scores *scores, int64_t step, int state) {
    if (tw_observes_symbols(scores->kind))
        return tw_symbol_scores(scores, step)[state];
    if (scores->kind != TW_OBSERVED_FEATURES)
        return tw_score(scores->observed, step * scores->states + state);
    double sum = tw_table_row(scores, TW_EMISSION_ROWS)[state];
    for (int f = 0; f < scores->features; f++)
        sum += tw_gaussian_term(scores, f, state,
                                tw_number(scores->observed, step * scores->features + f));
    return sum;
}

/* A score in steps of the grid: an integer, or minus infinity if it is forbidden. */
TW_SHARED double tw_on_grid(double score, double scale) {
    return score > -TW_MAX_SCORE ? rint(tw_times(score, scale)) : -HUGE_VAL;
}

/* The same, counted down from `top` and raised to `floor`. */
TW_SHARED double tw_raised(double score, double scale, double top, double floor) {
    const double below_top = tw_on_grid(score, scale) - top;
    return below_top > floor ? below_top : floor;
}

#endif
