/* The plain product, which defines the answer. */
#include "maxplus/variants.h"
#include "primitive/values.h"

static tw_value add(tw_type type, tw_value x, tw_value y) {
    if (type == TW_INT32)
        x.uint32 += y.uint32;
    else if (type == TW_FLOAT32)
        x.float32 += y.float32;
    else
        x.float64 += y.float64;
    return x;
}

static tw_value largest_sum(const tw_maxplus_job *job, int64_t row, int64_t column) {
    const int size = tw_type_size(job->type);
    tw_value best = tw_extreme(job->type, false);
    for (int64_t k = 0; k < job->depth; k++) {
        const tw_value sum = add(job->type, tw_get_value(job->a, size, row * job->depth + k),
                                 tw_get_value(job->b, size, k * job->columns + column));
        if (tw_less(job->type, best, sum)) /* never if the sum is NaN */
            best = sum;
    }
    return add(job->type, best, (tw_value){0}); /* -0 becomes +0 */
}

void tw_maxplus_reference(const tw_maxplus_job *job) {
    for (int64_t row = 0; row < job->rows; row++)
        for (int64_t column = 0; column < job->columns; column++)
            tw_set_value(job->c, tw_type_size(job->type), row * job->columns + column,
                         largest_sum(job, row, column));
}

tw_cost tw_maxplus_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_maxplus_job *job = problem;
    const double cycles = (double)(job->rows * job->columns) * (8 + 4 * (double)job->depth);
    return (tw_cost){cycles / machine->cpu.hertz, "issue rate", 1};
}

tw_status tw_maxplus_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)context, (void)plan;
    tw_maxplus_reference(problem);
    return TW_OK;
}
