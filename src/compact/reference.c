/* The plain compaction, which defines the answer. */
#include "compact/variants.h"
#include "primitive/values.h"

static bool is_kept(const tw_compact_job *job, int64_t index) {
    if (job->keep == TW_KEEP_MASK)
        return job->mask[index];
    const tw_type type = job->type;
    const tw_value value = tw_get_value(job->input, tw_type_size(type), index);
    const bool less = tw_less(type, value, job->value);
    const bool greater = tw_less(type, job->value, value);
    const bool equal = !less && !greater && !tw_is_nan(type, value) && !tw_is_nan(type, job->value);
    const bool verdicts[] = {
        [TW_KEEP_NOT_EQUAL] = !equal, [TW_KEEP_EQUAL] = equal,
        [TW_KEEP_LESS] = less,        [TW_KEEP_LESS_EQUAL] = less || equal,
        [TW_KEEP_GREATER] = greater,  [TW_KEEP_GREATER_EQUAL] = greater || equal};
    return verdicts[job->keep];
}

/* Writes the kept inputs, or the others, from `place` on. Returns where they end. */
static int64_t append(const tw_compact_job *job, bool kept, int64_t place) {
    const int size = tw_type_size(job->type);
    for (int64_t i = 0; i < job->count; i++) {
        if (is_kept(job, i) != kept)
            continue;
        if (job->values)
            tw_set_value(job->values, size, place, tw_get_value(job->input, size, i));
        if (job->indices)
            job->indices[place] = i;
        place++;
    }
    return place;
}

void tw_compact_reference(const tw_compact_job *job) {
    *job->kept = append(job, true, 0);
    if (job->partition)
        append(job, false, *job->kept);
}

tw_cost tw_compact_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_compact_job *job = problem;
    double cycles = TW_FIT(41.1) + TW_FIT(12.3) * (double)job->count * (job->partition ? 2 : 1);
    return (tw_cost){cycles / machine->cpu.hertz, "issue rate", 1};
}

tw_status tw_compact_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)context, (void)plan;
    tw_compact_reference(problem);
    return TW_OK;
}
