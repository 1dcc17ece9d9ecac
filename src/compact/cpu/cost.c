/* Cost models of the CPU variants. How many items are kept is not known, so they assume half. */
#include "compact/cpu/rows.h"

static bool writes(const tw_compact_job *job) {
    return job->values || job->indices;
}

/* Instructions for each byte that is tested. */
static double flagging(const tw_compact_job *job, tw_isa isa) {
    if (job->keep == TW_KEEP_MASK)
        return tw_by_isa(isa, TW_FIT(3.05), TW_FIT(0.293), TW_FIT(0.276));
    return tw_type_size(job->type) == 4 ? tw_by_isa(isa, TW_FIT(1.45), TW_FIT(0.341), TW_FIT(0.198))
                                        : tw_by_isa(isa, TW_FIT(1.72), TW_FIT(0.27), TW_FIT(0.122));
}

/* And for each item that might be moved. */
static double moving(const tw_compact_job *job, tw_isa isa) {
    const double value = tw_type_size(job->type) == 4
                             ? tw_by_isa(isa, TW_FIT(3.03), TW_FIT(1.28), TW_FIT(0.301))
                             : tw_by_isa(isa, TW_FIT(3.18), TW_FIT(2.09), TW_FIT(0.633));
    return (job->values ? value : 0) +
           (job->indices ? tw_by_isa(isa, TW_FIT(3.34), TW_FIT(2.16), TW_FIT(0.634)) : 0);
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
        tw_by_isa(isa, TW_FIT(211.0), TW_FIT(200.0), TW_FIT(215.0)) / machine->cpu.hertz;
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
            TW_FIT(0.854) * pass(&same_threads, isa, job, setting, false, crowding).seconds;
    }
    return cost;
}

tw_cost tw_compact_predict_direct(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    const tw_compact_job *job = problem;
    tw_cost cost = job->partition ? count_then_move(machine, isa, job, setting, TW_FIT(1.07))
                                  : pass(machine, isa, job, setting, true, TW_FIT(0.9));
    const double waiting = TW_FIT(1.02); /* of threads for each other's counts */
    cost.seconds =
        cost.seconds * (cost.threads > 1 ? waiting : 1) + TW_FIT(120.0) / machine->cpu.hertz;
    return cost;
}

tw_cost tw_compact_predict_scanned(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    tw_cost cost = count_then_move(machine, isa, problem, setting, TW_FIT(0.805));
    cost.seconds += TW_FIT(166.0) / machine->cpu.hertz;
    return cost;
}
