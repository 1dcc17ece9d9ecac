/* The plain count, which defines the answer. It uses no tree. */
#include <stdlib.h>

#include "pairs/variants.h"

static int patch_of(const tw_side *side, int64_t point) {
    return side->catalogue.patches ? side->catalogue.patches[point] : 0;
}

static int64_t weight_of(const tw_side *side, int64_t point) {
    return tw_fixed_weight(side->catalogue.weights, point, side->shift);
}

tw_status tw_pairs_run_reference(tw_context *context, const void *problem, const tw_plan *plan) {
    (void)plan;
    const tw_pairs_job *job = problem;
    const tw_side *a = &job->sides[0];
    const tw_side *b = tw_second_side(job);
    tw_vector *others = calloc((size_t)b->catalogue.count, sizeof *others);
    if (!others)
        return TW_OUT_OF_MEMORY(context);
    for (int64_t j = 0; j < b->catalogue.count; j++)
        others[j] = tw_direction(b->catalogue.ra[j], b->catalogue.dec[j]);
    for (int64_t i = 0; i < a->catalogue.count; i++) {
        if (!tw_progress_report(&context->progress, (double)i / (double)a->catalogue.count))
            break;
        const tw_vector point = tw_direction(a->catalogue.ra[i], a->catalogue.dec[i]);
        for (int64_t j = job->same ? i + 1 : 0; j < b->catalogue.count; j++) {
            const double chord2 = tw_chord2(point, others[j]);
            const int slot = tw_slot_of(job->edges, (tw_span){0, job->edge_count}, chord2);
            if (slot == 0 || slot == job->edge_count)
                continue;
            const tw_wide weight = job->weighted ? (tw_wide)weight_of(a, i) * weight_of(b, j) : 0;
            tw_credit(tw_account_of(&job->ledger, 0, patch_of(a, i), patch_of(b, j)), slot,
                      (tw_tally){1, weight});
        }
    }
    free(others);
    return TW_OK;
}

tw_cost tw_pairs_predict_reference(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_pairs_job *job = problem;
    const double halvings = log2(job->edge_count); /* the first few are seldom mispredicted */
    const double cycles = TW_FIT(8.67) + TW_FIT(0.633) * halvings * halvings +
                          TW_FIT(2.55) * job->weighted + TW_FIT(1.55) * (job->patches > 0);
    return (tw_cost){(TW_FIT(3530.0) + cycles * tw_all_pairs(job)) / machine->cpu.hertz, "latency",
                     1};
}
