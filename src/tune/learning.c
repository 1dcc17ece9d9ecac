/* Ridge regression on the logarithms, one kind of term at a time, and cross-validation of it. */
#include "tune/learning.h"

#include <stdlib.h>
#include <string.h>

/* The model misjudges a job for all its candidates alike, which has no bearing on the choice. So
 * each job has a term of its own, which is thrown away. */
enum { OPERATION, JOB, VARIANT, FIRST_PARAMETER, KINDS = FIRST_PARAMETER + TW_MAX_PARAMETERS };
enum { CURVES = sizeof(tw_correction) / sizeof(tw_curve), ROUNDS = 60 };
enum { FOLDS = 5, NO_FOLD = FOLDS };

typedef struct {
    tw_size_class size;
    float residual;
    int curves[KINDS]; /* -1 for a parameter that the variant lacks */
} equation;

typedef struct {
    const tw_operation *operation;
    const tw_observation *observations, *end;
    equation *equations;
    int equation_count;
    tw_curve *curves, *pulls, *weights;
    int curve_count; /* the operation's, the variants', and then the jobs' */
} regression;

static int variant_curve(ptrdiff_t variant) {
    return 1 + (int)variant * CURVES;
}

static equation equation_of(const tw_operation *operation, const tw_observation *seen) {
    const tw_plan *plan = &seen->plan;
    const int first = variant_curve(plan->variant - operation->variants);
    equation e = {tw_size_class_of(plan->cost.seconds),
                  logf((float)(seen->seconds / plan->cost.seconds)),
                  {0, variant_curve(operation->variant_count) + seen->job, first}};
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        e.curves[FIRST_PARAMETER + p] = p < tw_parameter_count(plan->variant)
                                            ? first + 1 + p * TW_MAX_VALUES + tw_place_in(plan, p)
                                            : -1;
    return e;
}

static void add_at(tw_curve *curve, tw_size_class size, float value) {
    curve->logs[size.below] += value * (1 - size.beyond);
    curve->logs[size.below + 1] += value * size.beyond;
}

/* A job's term is the same for all sizes. */
static tw_size_class size_for(const equation *e, int kind) {
    return kind == JOB ? (tw_size_class){0, 0} : e->size;
}

static void refine(const regression *r, int kind) {
    /* As many observations of no error are taken to stand beside the real ones. */
    const float doubt = kind == OPERATION ? 1 : kind == JOB ? 0.3F : kind == VARIANT ? 2 : 4;
    const float outlier = 0.4F;
    for (int c = 0; c < r->curve_count; c++)
        r->pulls[c] = r->weights[c] = (tw_curve){0};
    for (const equation *e = r->equations; e < r->equations + r->equation_count; e++) {
        if (e->curves[kind] < 0)
            continue;
        add_at(&r->pulls[e->curves[kind]], size_for(e, kind),
               TW_CLAMP(e->residual, -outlier, outlier));
        add_at(&r->weights[e->curves[kind]], size_for(e, kind), 1);
    }
    for (int c = 0; c < r->curve_count; c++) {
        for (int s = 0; s < TW_SIZE_CLASSES; s++) {
            float *step = &r->pulls[c].logs[s];
            if (r->weights[c].logs[s] > 0)
                *step = (*step - doubt * r->curves[c].logs[s]) / (r->weights[c].logs[s] + doubt);
            r->curves[c].logs[s] += *step;
        }
    }
    for (equation *e = r->equations; e < r->equations + r->equation_count; e++)
        if (e->curves[kind] >= 0)
            e->residual -= tw_curve_at(&r->pulls[e->curves[kind]], size_for(e, kind));
}

/* From all jobs but those of a fold, which may be NO_FOLD. */
static void regress(regression *r, int fold) {
    r->equation_count = 0;
    for (const tw_observation *seen = r->observations; seen < r->end; seen++)
        if (seen->job % FOLDS != fold)
            r->equations[r->equation_count++] = equation_of(r->operation, seen);
    memset(r->curves, 0, (size_t)r->curve_count * sizeof *r->curves);
    for (int turn = 0; turn < ROUNDS * KINDS; turn++)
        refine(r, turn % KINDS);
}

/* The logarithm of a prediction, with a share of the terms that tell plans apart. */
static double log_predicted(const regression *r, const tw_observation *seen, double trust) {
    const equation e = equation_of(r->operation, seen);
    double sum = 0;
    for (int kind = VARIANT; kind < KINDS && e.curves[kind] >= 0; kind++)
        sum += tw_curve_at(&r->curves[e.curves[kind]], e.size);
    return log(seen->plan.cost.seconds) + trust * sum;
}

/* The logarithm of the time of a job's chosen plan. Near ties could fall either way, so they share
 * the choice. */
static double log_chosen(const regression *r, const tw_observation *first,
                         const tw_observation *end, double trust) {
    const double sharpness = 25; /* a plan that is 1/25 slower is chosen e times less often */
    const double base = log_predicted(r, first, trust);
    double chances = 0;
    double sum = 0;
    for (const tw_observation *seen = first; seen < end; seen++) {
        const double chance = exp(sharpness * (base - log_predicted(r, seen, trust)));
        chances += chance;
        sum += chance * log(seen->seconds);
    }
    return sum / chances;
}

/* The share of those terms with which the jobs that were left out get their fastest plans. */
static double find_trust(regression *r) {
    enum { STEPS = 4 };
    double logs[STEPS + 1] = {0};
    for (int fold = 0; fold < FOLDS; fold++) {
        regress(r, fold);
        for (const tw_observation *first = r->observations, *end = first; first < r->end;
             first = end) {
            while (end < r->end && end->job == first->job)
                end++;
            for (int step = 0; first->job % FOLDS == fold && step <= STEPS; step++)
                logs[step] += log_chosen(r, first, end, (double)step / STEPS);
        }
    }
    int best = 0;
    for (int step = 1; step <= STEPS; step++)
        best = logs[step] < logs[best] ? step : best;
    return (double)best / STEPS;
}

static tw_curve bounded_sum(const tw_curve *base, double share, const tw_curve *more) {
    const float most = logf((float)tw_widest_correction);
    tw_curve sum;
    for (int s = 0; s < TW_SIZE_CLASSES; s++)
        sum.logs[s] = TW_CLAMP(base->logs[s] + (float)share * more->logs[s], -most, most);
    return sum;
}

/* Variants that were never timed get the operation's curve too. */
static void keep_curves(const regression *r, double trust, tw_correction *of_each) {
    const tw_curve none = {0};
    for (int v = 0; v < r->operation->variant_count; v++) {
        const tw_curve *curve = &r->curves[variant_curve(v)];
        of_each[v].variant = bounded_sum(&r->curves[0], trust, curve++);
        for (int p = 0; p < TW_MAX_PARAMETERS; p++)
            for (int place = 0; place < TW_MAX_VALUES; place++)
                of_each[v].values[p][place] = bounded_sum(&none, trust, curve++);
    }
}

bool tw_learn_corrections(tw_corrections *all, const tw_operation *operation,
                          const tw_observation *observations, int count) {
    if (count == 0)
        return true;
    const int jobs = observations[count - 1].job + 1;
    regression r = {operation, observations, observations + count,
                    .curve_count = variant_curve(operation->variant_count) + jobs};
    r.equations = malloc((size_t)count * sizeof *r.equations);
    r.curves = malloc(3 * (size_t)r.curve_count * sizeof *r.curves);
    tw_correction *of_each = r.equations && r.curves ? tw_add_corrections(all, operation) : NULL;
    if (of_each) {
        r.pulls = r.curves + r.curve_count;
        r.weights = r.pulls + r.curve_count;
        const double trust = find_trust(&r);
        regress(&r, NO_FOLD);
        keep_curves(&r, trust, of_each);
    }
    free(r.curves);
    free(r.equations);
    return of_each;
}
