/* Cost models. Each level of halving passes over all the rows, in a band half as wide as the last.
 */
#include <math.h>

#include "align/variants.h"

tw_cost tw_align_predict_reference(const tw_machine *machine, tw_isa isa, const void *untyped,
                                   const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_align_problem *problem = untyped;
    const double cells = (problem->max_rows + 1.0) * (problem->max_columns + 1.0);
    if (cells > 1 << 22)
        return (tw_cost){INFINITY, "", 0};
    return tw_share_among_threads(
        &machine->cpu,
        (TW_FIT(300.0) + (TW_FIT(6.0) * cells + TW_FIT(200.0)) * (double)problem->count) /
            machine->cpu.hertz,
        (double)problem->count);
}

typedef struct {
    double levels, cuts;
    double passed_rows; /* over all levels */
    double cells;       /* of the bands */
    double front_cells; /* of the leaves */
    double leaves, in_leaf;
} workload;

/* The tasks of a level spread around their mean distance, so some end a level before the others. */
static workload workload_of(const tw_align_problem *problem, int leaf) {
    const double edits = (double)problem->edit_count;
    double distance = problem->row_edits / TW_MAX(problem->rows, 1);
    double share = 1; /* of the rows, that are not yet in leaves */
    workload work = {0};
    for (double most = problem->max_distance; share > 0.02;
         distance /= 2, most = most / 2 + TW_FIT(1.0) * sqrt(most / 2)) {
        const double chance = 0.5 + (distance - leaf) / (TW_FIT(3.0) * sqrt(distance) + 1);
        const double cut = most > leaf ? share * TW_CLAMP(chance, 0, 1) : 0;
        const double tasks = edits / TW_MAX(distance, 1);
        const double in_leaf = TW_MIN(distance, leaf);
        work.front_cells += (share - cut) * edits * (in_leaf / 2 + TW_FIT(3.0));
        work.leaves += (share - cut) * tasks;
        work.in_leaf = TW_MAX(work.in_leaf, share > cut ? TW_MIN(most, leaf) : 0);
        work.levels += TW_MIN(cut * tasks, 1);
        work.cuts += cut * tasks;
        work.passed_rows += cut * problem->rows;
        work.cells += cut * problem->rows * distance;
        share = cut;
    }
    return work;
}

tw_cost tw_align_predict_halves(const tw_machine *machine, tw_isa isa, const void *untyped,
                                const tw_setting *setting) {
    const tw_align_problem *problem = untyped;
    const tw_cpu_model *cpu = &machine->cpu;
    const workload work = workload_of(problem, setting->values[0]);
    isa = tw_detect_isa(); /* which the passes use */
    const double wide = problem->corpus->host.symbol_size > 1;
    /* The first levels have too few tasks to fill the lanes. */
    const double lanes = tw_isa_lanes(isa) / (1 + TW_FIT(5.0) * work.levels / (work.cuts + 1));
    const double cell_cycles = (TW_FIT(20.0) + TW_FIT(10.0) * wide) / cpu->issue_rate[isa] / 32;
    const double passing =
        (work.cells / tw_isa_lanes(isa) + TW_FIT(200.0) * work.passed_rows / lanes) * cell_cycles +
        TW_FIT(800.0) * work.cuts;
    const double tracing = TW_FIT(8.0) * work.front_cells +
                           (TW_FIT(0.25) + TW_FIT(1.0) * wide) * problem->rows +
                           TW_FIT(100.0) * work.leaves;
    const double on_one = TW_FIT(600.0) + TW_FIT(20.0) * (double)problem->count +
                          TW_FIT(200.0) * work.cuts + TW_FIT(8000.0) * work.levels;
    tw_cpu_model each_pass = *cpu; /* which plans its own threads */
    each_pass.uses_all = false;
    each_pass.threads = cpu->uses_all ? cpu->processors : cpu->threads;
    const tw_cost passes = tw_share_work(
        &each_pass,
        (tw_work){passing / cpu->hertz, TW_FIT(1.2) * passing / cpu->hertz,
                  TW_FIT(0.1) * passing / cpu->hertz / (double)problem->count,
                  TW_FIT(1.0) * work.cuts / (work.levels + 1), TW_FIT(2.0) * work.levels});
    const tw_cost leaves =
        tw_share_work(cpu, (tw_work){tracing / cpu->hertz, TW_FIT(1.2) * tracing / cpu->hertz, 0,
                                     work.leaves, TW_FIT(1.0)});
    return (tw_cost){passes.seconds + leaves.seconds + on_one / cpu->hertz, "issue rate",
                     leaves.threads};
}

tw_cost tw_align_predict_cuda_halves(const tw_machine *machine, tw_isa isa, const void *untyped,
                                     const tw_setting *setting) {
    (void)isa;
    const tw_align_problem *problem = untyped;
    const tw_gpu_model *gpu = &machine->gpu;
    const workload work = workload_of(problem, setting->values[0]);
    const double wide = problem->corpus->host.symbol_size > 1;
    const double issue_rate =
        gpu->multiprocessors * gpu->schedulers * gpu->hertz / gpu->issue_cycles;
    const double issuing =
        ((TW_FIT(0.014) * work.cells + TW_FIT(7.0) * work.passed_rows) * (1 + TW_FIT(1.0) * wide) +
         TW_FIT(5.0) * work.front_cells + TW_FIT(2.5) * problem->rows) /
        issue_rate;
    /* A pass follows its rows, and a leaf its fronts and then the rows between its edits. */
    const double leaf_rows =
        TW_MIN(problem->max_rows, TW_FIT(2.0) * problem->rows / (work.leaves + 1));
    const double waiting =
        (TW_MIN(work.levels, 1) * (TW_FIT(100.0) + TW_FIT(50.0) * wide) * problem->max_rows +
         (work.in_leaf * (TW_FIT(0.3) * work.in_leaf + TW_FIT(2.0)) + TW_FIT(0.1) * leaf_rows) *
             gpu->memory_cycles) /
        gpu->hertz;
    const double launching = (TW_FIT(14.0) * work.levels + TW_FIT(4.0)) * gpu->launch_seconds;
    const double on_host = (TW_FIT(300.0) * work.cuts + TW_FIT(30.0) * (double)problem->count +
                            TW_FIT(1.0) * (double)problem->edit_count) /
                           machine->cpu.hertz;
    const double working = tw_half_overlapped(issuing, waiting);
    return (tw_cost){launching + on_host + working,
                     launching > working ? "launch"
                     : issuing > waiting ? "issue rate"
                                         : "latency",
                     0};
}
