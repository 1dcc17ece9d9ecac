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

double tw_corrected_seconds(const tw_correction *correction, const tw_plan *plan) {
    const tw_size_class size = tw_size_class_of(plan->cost.seconds);
    float sum = tw_curve_at(&correction->variant, size);
    for (int p = 0, count = tw_parameter_count(plan->variant); p < count; p++)
        sum += tw_curve_at(&correction->values[p][tw_place_in(plan, p)], size);
    return plan->cost.seconds * expf(sum);
}
