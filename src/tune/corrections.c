#include "tune/corrections.h"

#include <math.h>
#include <stdlib.h>

tw_correction *tw_corrections_of(const tw_corrections *all, const tw_operation *operation) {
    for (int i = 0; i < all->count; i++)
        if (all->operations[i].variants == operation->variants)
            return all->operations[i].of_each;
    return NULL;
}

tw_correction *tw_add_corrections(tw_corrections *all, const tw_operation *operation) {
    tw_correction *of_each = tw_corrections_of(all, operation);
    if (!of_each && (of_each = calloc((size_t)operation->variant_count, sizeof *of_each))) {
        all->operations[all->count].variants = operation->variants;
        all->operations[all->count++].of_each = of_each;
    }
    return of_each;
}

void tw_drop_corrections(tw_corrections *all) {
    while (all->count)
        free(all->operations[--all->count].of_each);
}

/* A place between two size classes. */
typedef struct {
    int below;
    float beyond;
} size_class;

static size_class class_of(double seconds) {
    const float place = log2f((float)(seconds * 1e6)) * 0.30103F;
    const float within = TW_CLAMP(place, 0, TW_SIZE_CLASSES - 1);
    const int below = TW_MIN((int)within, TW_SIZE_CLASSES - 2);
    return (size_class){below, within - (float)below};
}

static float value_at(const tw_curve *curve, size_class size) {
    return curve->logs[size.below] * (1 - size.beyond) + curve->logs[size.below + 1] * size.beyond;
}

double tw_corrected_seconds(const tw_correction *correction, const tw_plan *plan) {
    const size_class size = class_of(plan->cost.seconds);
    float sum = value_at(&correction->variant, size);
    for (int p = 0, count = tw_parameter_count(plan->variant); p < count; p++)
        sum += value_at(&correction->values[p][tw_place_in(plan, p)], size);
    return plan->cost.seconds * expf(sum);
}

/* ---- Learning: ridge regression on the logarithms, one kind of term at a time ---- */

/* The model misjudges a job for all its candidates alike, which has no bearing on the choice. So
 * each job has a term of its own, which is thrown away. */
enum { OPERATION, JOB, VARIANT, FIRST_PARAMETER, KINDS = FIRST_PARAMETER + TW_MAX_PARAMETERS };
enum { CURVES = sizeof(tw_correction) / sizeof(tw_curve), ROUNDS = 60 };

typedef struct {
    size_class size;
    float residual;
    int curves[KINDS]; /* -1 for a parameter that the variant lacks */
} equation;

typedef struct {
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
    equation e = {class_of(plan->cost.seconds),
                  logf((float)(seen->seconds / plan->cost.seconds)),
                  {0, variant_curve(operation->variant_count) + seen->job, first}};
    for (int p = 0; p < TW_MAX_PARAMETERS; p++)
        e.curves[FIRST_PARAMETER + p] = p < tw_parameter_count(plan->variant)
                                            ? first + 1 + p * TW_MAX_VALUES + tw_place_in(plan, p)
                                            : -1;
    return e;
}

static void add_at(tw_curve *curve, size_class size, float value) {
    curve->logs[size.below] += value * (1 - size.beyond);
    curve->logs[size.below + 1] += value * size.beyond;
}

/* A job's term is the same for all sizes. */
static size_class size_for(const equation *e, int kind) {
    return kind == JOB ? (size_class){0, 0} : e->size;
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
            e->residual -= value_at(&r->pulls[e->curves[kind]], size_for(e, kind));
}

static tw_curve bounded_sum(const tw_curve *a, const tw_curve *b) {
    const float most = logf((float)tw_widest_correction);
    tw_curve sum;
    for (int s = 0; s < TW_SIZE_CLASSES; s++)
        sum.logs[s] = TW_CLAMP(a->logs[s] + b->logs[s], -most, most);
    return sum;
}

/* Variants that were never timed get the operation's curve too. */
static void keep_curves(const tw_curve *curves, int variant_count, tw_correction *of_each) {
    const tw_curve none = {0};
    for (int v = 0; v < variant_count; v++) {
        const tw_curve *curve = &curves[variant_curve(v)];
        of_each[v].variant = bounded_sum(curve++, &curves[0]);
        for (int p = 0; p < TW_MAX_PARAMETERS; p++)
            for (int place = 0; place < TW_MAX_VALUES; place++)
                of_each[v].values[p][place] = bounded_sum(curve++, &none);
    }
}

bool tw_learn_corrections(tw_corrections *all, const tw_operation *operation,
                          const tw_observation *observations, int count) {
    if (count == 0)
        return true;
    int jobs = 0;
    for (int i = 0; i < count; i++)
        jobs = TW_MAX(jobs, observations[i].job + 1);
    const int curve_count = variant_curve(operation->variant_count) + jobs;
    equation *equations = malloc((size_t)count * sizeof *equations);
    tw_curve *curves = calloc(3 * (size_t)curve_count, sizeof *curves);
    tw_correction *of_each = equations && curves ? tw_add_corrections(all, operation) : NULL;
    if (of_each) {
        const regression r = {
            equations, count, curves, curves + curve_count, curves + 2 * curve_count, curve_count};
        for (int i = 0; i < count; i++)
            equations[i] = equation_of(operation, &observations[i]);
        for (int turn = 0; turn < ROUNDS * KINDS; turn++)
            refine(&r, turn % KINDS);
        keep_curves(curves, operation->variant_count, of_each);
    }
    free(curves);
    free(equations);
    return of_each;
}
