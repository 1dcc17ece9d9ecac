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
        (TW_FIT(235.0) + (TW_FIT(9.47) * cells + TW_FIT(35.9)) * (double)problem->count) /
            machine->cpu.hertz,
        (double)problem->count);
}

typedef struct {
    double levels, cuts;
    double passed_rows; /* over all levels */
    double cells;       /* of the bands */
    double front_cells; /* of the leaves */
    double leaves, in_leaf, traced_rows;
} workload;

/* The largest distance among the halves, which decides whether another level follows. It is the
 * larger half of the largest task, or the furthest of many that spread binomially. */
static double most_in_halves(double most, double mean, double halves, double matching) {
    const double rarity = matching * tw_log2((uint32_t)TW_CLAMP(1.4 * halves, 1, 1e9));
    const double of_largest = most / 2 + 0.5 * sqrt(most / 2);
    const double of_many = mean + sqrt(mean * rarity) + 0.1 * rarity;
    return TW_MAX(of_largest, TW_MIN(of_many, most - 1));
}

/* The tasks of a level spread around their mean distance, so some end a level before the others.
 * Those at distance 0 take no work. */
static workload workload_of(const tw_align_problem *problem, int leaf) {
    const double edits = (double)problem->edit_count;
    const double count = (double)problem->count;
    const double at_work = edits * count / (tw_half_overlapped(edits, count) + 1e-9);
    const double rows = problem->rows * at_work / count;
    double distance =
        TW_MAX(problem->row_edits / TW_MAX(problem->rows, 1), edits / (at_work + 1e-9));
    const double matching = 1 - edits / TW_MAX(problem->rows, edits + 1);
    double share = 1; /* of the rows, that are not yet in leaves */
    double most = problem->max_distance;
    workload work = {0};
    while (share * edits > 0) {
        const double tasks = edits / TW_MAX(distance, 1);
        const double beyond = (distance - leaf - 0.5) / (TW_FIT(1.08) * sqrt(distance) + 0.1);
        const double chance = 0.5 + 0.5 * beyond / sqrt(1 + beyond * beyond);
        const double cut =
            most > leaf + 0.5
                ? TW_MIN(TW_MAX(share * chance * chance * (3 - 2 * chance), 1 / tasks), share)
                : 0;
        work.front_cells += (share - cut) * edits * (TW_MIN(distance, leaf) / 2 + TW_FIT(3.48));
        work.leaves += (share - cut) * tasks;
        work.in_leaf = TW_MAX(work.in_leaf, share > cut ? TW_MIN(most, leaf) : 0);
        work.levels += cut > 0;
        work.cuts += cut * tasks;
        work.passed_rows += cut * rows;
        work.cells += cut * rows * distance;
        share = cut;
        distance /= 2;
        if (cut > 0)
            most = most_in_halves(most, distance, edits / TW_MAX(distance, 1), matching);
    }
    work.traced_rows = rows;
    return work;
}

/* The passes are edit distances, which plan their own threads and instruction set. */
static double passing_seconds(const tw_machine *machine, const tw_align_problem *problem,
                              const workload *work) {
    if (work->levels == 0)
        return 0;
    const tw_cpu_model cpu = tw_planning_anew(machine).cpu;
    const tw_isa isa = tw_detect_isa();
    const double wide = problem->corpus->host.symbol_size > 1;
    const double each_level = work->cuts / work->levels;
    const double cell_cycles = (TW_FIT(52.9) + TW_FIT(39.0) * wide) / cpu.issue_rate[isa] / 32;
    const double cell_seconds = cell_cycles / tw_isa_lanes(isa) / cpu.hertz;
    const double in_rows = TW_FIT(181.0) * work->passed_rows * cell_seconds;
    const double filled =
        work->cells * cell_seconds + in_rows + TW_FIT(507.0) * work->cuts / cpu.hertz;
    /* The first levels have too few tasks to fill the lanes, of which each thread has its own. */
    const double unfilled = TW_FIT(4.03) * in_rows / each_level;
    const double seconds = filled + unfilled;
    const double shared = filled + unfilled * TW_CLAMP(each_level, 1, cpu.threads);
    return tw_share_work(&cpu, (tw_work){seconds, TW_FIT(1.1) * shared,
                                         TW_FIT(0.347) * seconds / (double)problem->count,
                                         TW_FIT(0.973) * each_level, TW_FIT(9.09) * work->levels})
        .seconds;
}

tw_cost tw_align_predict_halves(const tw_machine *machine, tw_isa isa, const void *untyped,
                                const tw_setting *setting) {
    (void)isa;
    const tw_align_problem *problem = untyped;
    const tw_cpu_model *cpu = &machine->cpu;
    const workload work = workload_of(problem, setting->values[0]);
    const double wide = problem->corpus->host.symbol_size > 1;
    /* Where a run of matches ends is a branch that a core foresees only among a few edits. */
    const double edits = (double)problem->edit_count;
    const double surprises = edits * edits / (edits + TW_FIT(6660.0));
    const double tracing =
        (TW_FIT(7.84) * work.front_cells + TW_FIT(63.9) * surprises +
         (TW_FIT(0.234) + TW_FIT(1.26) * wide) * work.traced_rows + TW_FIT(4.54) * work.leaves) /
        cpu->hertz;
    const double fetching = (TW_FIT(3.26) * work.traced_rows * problem->corpus->host.symbol_size +
                             TW_FIT(205.0) * work.leaves) /
                            cpu->cache_bytes_per_second;
    tw_cost cost =
        tw_share_work(cpu, (tw_work){tracing, TW_FIT(0.985) * tracing + fetching,
                                     TW_FIT(0.127) * cpu->thread_seconds +
                                         TW_FIT(0.00121) * work.leaves * cpu->thread_seconds,
                                     work.leaves, TW_FIT(1.31)});
    const double listing = TW_FIT(532.0) + TW_FIT(1.18) * (double)problem->count +
                           TW_FIT(29.7) * work.leaves + TW_FIT(120.0) * work.cuts +
                           TW_FIT(7780.0) * work.levels;
    cost.seconds += listing / cpu->hertz + passing_seconds(machine, problem, &work);
    return cost;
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
    const double issuing = ((TW_FIT(0.0151) * work.cells + TW_FIT(6.67) * work.passed_rows) *
                                (1 + TW_FIT(0.996) * wide) +
                            TW_FIT(4.65) * work.front_cells + TW_FIT(2.54) * work.traced_rows) /
                           issue_rate;
    /* A pass follows its rows, and a leaf its fronts and then the rows between its edits. */
    const double leaf_rows =
        TW_MIN(problem->max_rows, TW_FIT(4.76) * work.traced_rows / (work.leaves + 0.01));
    const double passing =
        (2 - 2 / (1 + work.levels)) * (TW_FIT(125.0) + TW_FIT(96.3) * wide) * problem->max_rows;
    const double tracing = work.in_leaf * (TW_FIT(0.621) * work.in_leaf + TW_FIT(1.11)) +
                           (TW_FIT(0.684) + TW_FIT(0.113) * wide) * leaf_rows;
    const double waiting = (passing + tracing * gpu->memory_cycles) / gpu->hertz;
    const double launching =
        (TW_FIT(15.0) * work.levels + (work.leaves > 0 ? TW_FIT(2.66) : TW_FIT(0.183))) *
        gpu->launch_seconds;
    const double on_host =
        (TW_FIT(149.0) * work.cuts + TW_FIT(6.12) * (double)problem->count +
         TW_FIT(15.5) * work.leaves + TW_FIT(1.47) * (double)problem->edit_count) /
        machine->cpu.hertz;
    const double working = tw_half_overlapped(issuing, waiting);
    return (tw_cost){launching + on_host + working,
                     launching > working ? "launch"
                     : issuing > waiting ? "issue rate"
                                         : "latency",
                     0};
}
