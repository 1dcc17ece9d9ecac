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
    return tw_share_among_threads(&machine->cpu,
                                  6 * cells * (double)problem->count / machine->cpu.hertz,
                                  (double)problem->count);
}

typedef struct {
    double levels, cuts;
    double cells;       /* of the bands */
    double front_cells; /* of the leaves */
} workload;

/* A band costs as if it were `overhead` diagonals wider. */
static workload workload_of(const tw_align_problem *problem, int leaf, double overhead) {
    const double typical = problem->row_edits / fmax(problem->rows, 1);
    const double levels = typical > leaf ? log2(typical / leaf) + 0.5 : 0;
    const double in_leaf = typical / exp2(levels);
    const double edits = (double)problem->edit_count;
    return (workload){.levels = ceil(log2(fmax((double)problem->max_distance / leaf, 1))),
                      .cuts = levels > 0 ? edits / in_leaf - edits / typical : 0,
                      .cells = problem->rows * (1.5 * (typical - in_leaf) + levels * overhead),
                      .front_cells = edits * (in_leaf / 2 + 3)};
}

tw_cost tw_align_predict_halves(const tw_machine *machine, tw_isa isa, const void *untyped,
                                const tw_setting *setting) {
    const tw_align_problem *problem = untyped;
    const workload work = workload_of(problem, setting->values[0], 250);
    isa = tw_detect_isa(); /* which the passes use */
    const double cell_cycles = 20 / machine->cpu.issue_rate[isa] / (32 * tw_isa_lanes(isa));
    const double cycles = work.cells * cell_cycles + 1500 * work.cuts + 8 * work.front_cells +
                          problem->rows / 4 + 20000 * work.levels;
    return tw_share_among_threads(&machine->cpu, cycles / machine->cpu.hertz,
                                  (double)problem->count + work.cuts);
}

tw_cost tw_align_predict_cuda_halves(const tw_machine *machine, tw_isa isa, const void *untyped,
                                     const tw_setting *setting) {
    (void)isa;
    const tw_align_problem *problem = untyped;
    const tw_gpu_model *gpu = &machine->gpu;
    const int leaf = setting->values[0];
    const workload work = workload_of(problem, leaf, 500);
    const double issue_rate =
        gpu->multiprocessors * gpu->schedulers * gpu->hertz / gpu->issue_cycles;
    const double issuing =
        (work.cells * 14 / 1024 + (work.front_cells * 40 + problem->rows * 20) / 8) / issue_rate;
    const double longest = TW_MIN(leaf, problem->max_distance);
    const double waiting =
        ((work.levels > 0) * 100.0 * problem->max_rows + longest * longest * gpu->memory_cycles) /
        gpu->hertz;
    const double on_host = 20 * (work.levels + 0.3) * gpu->launch_seconds +
                           (300 * work.cuts + 30 * (double)problem->count) / machine->cpu.hertz;
    return (tw_cost){on_host + fmax(issuing, waiting), issuing > waiting ? "issue rate" : "latency",
                     0};
}
