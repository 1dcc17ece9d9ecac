/* Cost models of the CPU variants. How many items are kept is not known, so they assume half. */
#include "compact/variants.h"
#include "primitive/streaming.h"

static bool writes(const tw_compact_job *job) {
    return job->values || job->indices;
}

/* Instructions for each byte that is tested. */
static double flagging(const tw_compact_job *job, tw_isa isa) {
    if (job->keep == TW_KEEP_MASK)
        return tw_by_isa(isa, TW_FIT(2.78), TW_FIT(0.286), TW_FIT(0.274));
    return tw_type_size(job->type) == 4 ? tw_by_isa(isa, TW_FIT(1.34), TW_FIT(0.277), TW_FIT(0.155))
                                        : tw_by_isa(isa, TW_FIT(1.48), TW_FIT(0.312), TW_FIT(0.12));
}

/* And for each item that might be moved. */
static double moving(const tw_compact_job *job, tw_isa isa) {
    const double value = tw_type_size(job->type) == 4
                             ? tw_by_isa(isa, TW_FIT(3.07), TW_FIT(0.987), TW_FIT(0.295))
                             : tw_by_isa(isa, TW_FIT(3.02), TW_FIT(1.4), TW_FIT(0.734));
    return (job->values ? value : 0) +
           (job->indices ? tw_by_isa(isa, TW_FIT(3.34), TW_FIT(1.92), TW_FIT(0.682)) : 0);
}

/* A pass that flags the items, and moves them if asked. Shared, it is slower by `crowding`. */
static tw_cost pass(const tw_machine *machine, tw_isa isa, const tw_compact_job *job,
                    const tw_setting *setting, bool moves, double crowding) {
    const int size = tw_type_size(job->type);
    const bool masked = job->keep == TW_KEEP_MASK;
    const int tested = masked ? 1 : size;
    const int moved = moves ? (job->values ? size : 0) + (job->indices ? 8 : 0) : 0;
    const int read = tested + (moves && masked && job->values ? size : 0);
    const int sides = job->partition ? 2 : 1;
    const double cycles = (tested * flagging(job, isa) + (moves ? sides * moving(job, isa) : 0)) /
                          machine->cpu.issue_rate[isa];
    const tw_item_work work = {cycles, read, sides * moved / 2.0, false, crowding * cycles};
    tw_cost cost = tw_streaming_cost(&machine->cpu, job->count, work, setting);
    cost.seconds +=
        tw_by_isa(isa, TW_FIT(206.0), TW_FIT(192.0), TW_FIT(227.0)) / machine->cpu.hertz;
    return cost;
}

/* Both passes run on the threads that suit the second. */
static tw_cost count_then_move(const tw_machine *machine, tw_isa isa, const tw_compact_job *job,
                               const tw_setting *setting, double crowding) {
    tw_cost cost = pass(machine, isa, job, setting, true, crowding);
    if (writes(job)) {
        tw_machine same_threads = *machine;
        same_threads.cpu.threads = cost.threads;
        same_threads.cpu.uses_all = true;
        same_threads.cpu.threads_idle = false;
        cost.seconds +=
            TW_FIT(0.825) * pass(&same_threads, isa, job, setting, false, crowding).seconds;
    }
    return cost;
}

tw_cost tw_compact_predict_direct(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    const tw_compact_job *job = problem;
    tw_cost cost = job->partition ? count_then_move(machine, isa, job, setting, TW_FIT(1.19))
                                  : pass(machine, isa, job, setting, true, TW_FIT(0.992));
    const double waiting = TW_FIT(1.04); /* of threads for each other's counts */
    cost.seconds =
        cost.seconds * (cost.threads > 1 ? waiting : 1) + TW_FIT(107.0) / machine->cpu.hertz;
    return cost;
}

tw_cost tw_compact_predict_scanned(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    tw_cost cost = count_then_move(machine, isa, problem, setting, TW_FIT(0.973));
    cost.seconds += TW_FIT(171.0) / machine->cpu.hertz;
    return cost;
}
