/* The plain scan, which defines the answer. */
#include "scan/values.h"
#include "scan/variants.h"

/* The sum of the first n floats is made of aligned blocks, one for each bit of n. Each block is the
 * sum of its two halves, and the blocks are added from the left. Here blocks[k] is the latest one
 * of 2^k values. Values of earlier segments count as -0, which changes no sum. */
static double add_float(double blocks[64], int64_t position, double value, double sum) {
    int level = 0;
    for (; position >> level & 1; level++)
        value = blocks[level] + value;
    blocks[level] = value;
    for (int k = 63 - __builtin_clzll((uint64_t)position + 1); k >= 0; k--)
        if ((position + 1) >> k & 1)
            sum += blocks[k];
    return sum;
}

static bool below(tw_type type, tw_value a, tw_value b) {
    bool zeros = tw_is_float(type) && tw_to_double(type, a) == 0 && tw_to_double(type, b) == 0;
    return zeros ? signbit(tw_to_double(type, a)) : tw_less(type, a, b);
}

static void scan_segment(const tw_scan_job *job, int64_t start, int64_t end) {
    const tw_type type = job->type;
    const int size = tw_type_size(type);
    double blocks[64];
    for (int k = 0; k < 64; k++)
        blocks[k] = -0.0;
    tw_value total =
        job->op == TW_SCAN_SUM ? (tw_value){0} : tw_extreme(type, job->op == TW_SCAN_MIN);
    double carried = -0.0;
    if (start == 0 && job->continues) {
        total = tw_scan_item_of(job, job->before);
        carried = (tw_value){job->before}.float64;
    }
    for (int64_t i = start; i < end; i++) {
        const tw_value value = tw_get_value(job->input, size, i);
        const tw_value before = total;
        if (job->op == TW_SCAN_SUM && tw_is_float(type))
            total = tw_from_double(type, add_float(blocks, i, tw_to_double(type, value), carried));
        else if (job->op == TW_SCAN_SUM)
            total.uint64 += value.uint64;
        else if (tw_is_nan(type, value) ||
                 (job->op == TW_SCAN_MIN ? below(type, value, total) : below(type, total, value)))
            total = value;
        if (tw_is_nan(type, total))
            total.uint64 = size == 4 ? TW_NAN32 : TW_NAN64;
        tw_set_value(job->output, size, i, job->exclusive ? before : total);
    }
}

void tw_scan_reference(const tw_scan_job *job) {
    for (int64_t s = 0; s < tw_segment_count(job->segments); s++)
        scan_segment(job, tw_segment_start(job->segments, job->count, s),
                     tw_segment_start(job->segments, job->count, s + 1));
}

tw_cost tw_scan_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_scan_job *job = problem;
    double cycles = tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS ? TW_FIT(33.4)
                    : job->op == TW_SCAN_SUM                   ? TW_FIT(11.9)
                                                               : TW_FIT(18.8);
    cycles = TW_FIT(72.3) + cycles * (double)job->count +
             TW_FIT(60.9) * (double)tw_segment_count(job->segments);
    return (tw_cost){cycles / machine->cpu.hertz, "issue rate", 1};
}

tw_status tw_scan_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)context, (void)plan;
    tw_scan_reference(problem);
    return TW_OK;
}
