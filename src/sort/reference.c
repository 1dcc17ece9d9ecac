/* The plain sort, which defines the answer. */
#include <stdlib.h>

#include "primitive/values.h"
#include "sort/variants.h"

typedef struct {
    tw_value key, value;
    int64_t index;
    const tw_sort_job *job;
} entry;

static int compare(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    const tw_type type = a->job->type;
    int nans = tw_is_nan(type, a->key) - tw_is_nan(type, b->key);
    int keys = tw_less(type, b->key, a->key) - tw_less(type, a->key, b->key);
    if (nans)
        return nans;
    if (keys)
        return a->job->descending ? -keys : keys;
    return (a->index > b->index) - (a->index < b->index);
}

bool tw_sort_reference(const tw_sort_job *job) {
    const int key_size = tw_type_size(job->type);
    entry *entries = malloc((size_t)(job->count + 1) * sizeof *entries);
    if (!entries)
        return false;
    for (int64_t i = 0; i < job->count; i++) {
        tw_value value =
            job->values ? tw_get_value(job->values, job->value_size, i) : (tw_value){.int64 = i};
        entries[i] = (entry){tw_get_value(job->keys, key_size, i), value, i, job};
    }
    for (int64_t s = 0; s < tw_segment_count(job->segments); s++) {
        int64_t start = tw_segment_start(job->segments, job->count, s);
        int64_t end = tw_segment_start(job->segments, job->count, s + 1);
        qsort(entries + start, (size_t)(end - start), sizeof *entries, compare);
    }
    for (int64_t i = 0; i < job->count; i++) {
        if (job->sorted)
            tw_set_value(job->sorted, key_size, i, entries[i].key);
        if (job->sorted_values)
            tw_set_value(job->sorted_values, job->value_size, i, entries[i].value);
    }
    free(entries);
    return true;
}

tw_cost tw_sort_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_sort_job *job = problem;
    const double cycles_per_comparison = TW_FIT(31.3);
    double count = (double)job->count;
    double comparisons = count * log2(2 + count / (double)tw_segment_count(job->segments));
    return (tw_cost){(TW_FIT(201.0) + cycles_per_comparison * comparisons) / machine->cpu.hertz,
                     "issue rate", 1};
}

tw_status tw_sort_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    return tw_sort_reference(problem) ? TW_OK : TW_OUT_OF_MEMORY(context);
}
