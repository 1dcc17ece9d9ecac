/* Cost models of the CPU variants. How many items are kept is not known, so they assume half. */
#include "compact/cpu/rows.h"

static bool writes(const tw_compact_job *job) {
    return job->values || job->indices;
}

/* A pass that flags the items, and moves them if asked. */
static tw_cost pass(const tw_machine *machine, tw_isa isa, const tw_compact_job *job,
                    const tw_setting *setting, bool moves) {
    /* Instructions for each byte that is tested, and for each that might be moved. */
    static const double flagging[] = {0.8, 0.25, 0.09};
    static const double moving[] = {1.0, 0.25, 0.09};
    const int size = tw_type_size(job->type);
    const bool masked = job->keep == TW_KEEP_MASK;
    const int tested = masked ? 1 : size;
    const int moved = moves ? (job->values ? size : 0) + (job->indices ? 8 : 0) : 0;
    const int read = tested + (moves && masked && job->values ? size : 0);
    const int sides = job->partition ? 2 : 1;
    const tw_item_work work = {tested * flagging[isa] + sides * moved * moving[isa], read,
                               sides * moved / 2.0, false};
    return tw_streaming_cost(&machine->cpu, isa, job->count, work, setting);
}

static tw_cost count_then_move(const tw_machine *machine, tw_isa isa, const tw_compact_job *job,
                               const tw_setting *setting) {
    tw_cost cost = pass(machine, isa, job, setting, true);
    if (writes(job))
        cost.seconds += pass(machine, isa, job, setting, false).seconds;
    return cost;
}

tw_cost tw_compact_predict_direct(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    const double waiting = 1.05; /* of threads for each other's counts */
    const tw_compact_job *job = problem;
    tw_cost cost = job->partition ? count_then_move(machine, isa, job, setting)
                                  : pass(machine, isa, job, setting, true);
    if (cost.threads > 1)
        cost.seconds *= waiting;
    return cost;
}

tw_cost tw_compact_predict_scanned(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    const double allocation_cycles = 100;
    tw_cost cost = count_then_move(machine, isa, problem, setting);
    cost.seconds += allocation_cycles / machine->cpu.hertz;
    return cost;
}
