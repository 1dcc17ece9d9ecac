/* The plain product, which defines the answer. */
#include <math.h>

#include "maxplus/variants.h"

/* Integers are added as unsigned, so that they wrap. A NaN is never the larger, and adding 0 makes
 * -0 into +0. */
#define DEFINE_PRODUCT(name, item, addend, lowest)                                                 \
    static void name(const tw_maxplus_job *job) {                                                  \
        const addend *a = job->a, *b = job->b;                                                     \
        for (int64_t i = 0; i < job->rows; i++) {                                                  \
            for (int64_t j = 0; j < job->columns; j++) {                                           \
                item best = lowest;                                                                \
                for (int64_t k = 0; k < job->depth; k++) {                                         \
                    const item sum = (item)(a[i * job->depth + k] + b[k * job->columns + j]);      \
                    best = sum > best ? sum : best;                                                \
                }                                                                                  \
                ((item *)job->c)[i * job->columns + j] = best + 0;                                 \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_PRODUCT(multiply_int32, int32_t, uint32_t, INT32_MIN)
DEFINE_PRODUCT(multiply_float32, float, float, -INFINITY)
DEFINE_PRODUCT(multiply_float64, double, double, -INFINITY)

void tw_maxplus_reference(const tw_maxplus_job *job) {
    if (job->type == TW_INT32)
        multiply_int32(job);
    else if (job->type == TW_FLOAT32)
        multiply_float32(job);
    else
        multiply_float64(job);
}

tw_cost tw_maxplus_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_maxplus_job *job = problem;
    const double cycles =
        TW_FIT(102.0) + (double)(job->rows * job->columns) *
                            (TW_FIT(1.33) + (tw_is_float(job->type) ? TW_FIT(2.0) : TW_FIT(1.97)) *
                                                (double)job->depth);
    return (tw_cost){cycles / machine->cpu.hertz, "issue rate", 1};
}

tw_status tw_maxplus_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)context, (void)plan;
    tw_maxplus_reference(problem);
    return TW_OK;
}
