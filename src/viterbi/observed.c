#include "viterbi/observed.h"

#include <inttypes.h>
#include <stdio.h>

#include "viterbi/model.h"

enum { FAULT_SIZE = 100 };

static bool find_fault(const tw_scores *scores, int64_t step, char fault[FAULT_SIZE]) {
    const tw_numbers observed = scores->observed;
    if (tw_observes_symbols(scores->kind))
        return isnan(tw_symbol_scores(scores, step)[0]) &&
               snprintf(fault, FAULT_SIZE, "symbol %d is not one of the model's %d",
                        tw_symbol(scores, step), scores->symbols);
    for (int f = 0; f < scores->features; f++)
        if (isnan(tw_number(observed, step * scores->features + f)))
            return snprintf(fault, FAULT_SIZE, "feature %d is NaN", f);
    for (int state = 0; !scores->features && state < scores->states; state++) {
        const double number = tw_number(observed, step * scores->states + state);
        if (!tw_is_valid(observed.logs, number))
            return snprintf(fault, FAULT_SIZE, "the entry for state %d %s", state,
                            tw_fault_of(observed.logs, number));
    }
    return false;
}

tw_status tw_check_observed(tw_context *context, const tw_viterbi_job *job) {
    char fault[FAULT_SIZE];
    for (int64_t sequence = 0; sequence < job->count; sequence++) {
        if (job->dead_ends[sequence] != TW_UNDECIDED)
            continue;
        for (int64_t step = 0; step < tw_length(job, sequence); step++)
            if (find_fault(&job->scores, job->offsets[sequence] + step, fault))
                return TW_FAIL(context, TW_ERROR_ARGUMENT,
                               "sequence %" PRId64 ", step %" PRId64 ": %s", sequence, step, fault);
    }
    return TW_OK;
}
