/* The cost of edit distance as a step of another operation, without planning it. */
#include "edit/cpu/shapes.h"
#include "edit/problem.h"
#include "edit/variants.h"

static tw_cost cheaper(tw_cost a, tw_cost b) {
    return a.seconds <= b.seconds ? a : b;
}

/* Not every kind of symbol has kernels of every size, but all have those of one word. */
static tw_cost rough_on_gpu(const tw_machine *machine, const tw_edit_problem *problem) {
    const int words[] = {problem->max_rows > 32 * 64 ? 8 : 2, 4, 1};
    const tw_isa none = TW_ISA_PORTABLE;
    tw_cost cost = {INFINITY, "", 0};
    for (int i = 0; i < TW_COUNT(words) && cost.seconds == INFINITY; i++) {
        const tw_setting setting = {{words[i], 2, 1, 100}};
        cost = tw_edit_predict_warp(machine, none, problem, &setting);
        if (cost.seconds == INFINITY)
            cost = tw_edit_predict_wavefront(machine, none, problem, &setting);
    }
    return cheaper(cost, tw_edit_predict_thread(machine, none, problem, NULL));
}

tw_cost tw_edit_rough_cost(const tw_machine *machine, tw_device device, tw_isa isa,
                           const tw_edit_problem *problem) {
    if (device == TW_DEVICE_CUDA)
        return rough_on_gpu(machine, problem);
    const tw_setting setting = {{2}};
    tw_cost cost = tw_edit_predict_lanes(machine, isa, problem, &setting);
    if (problem->max_rows > 64)
        cost = cheaper(cost, tw_edit_predict_bands(machine, isa, problem, &setting));
    if (problem->max_rows > 64 && problem->limit <= TW_EDIT_DIAGONALS_REACH)
        cost = cheaper(cost, tw_edit_predict_diagonals(machine, isa, problem, &setting));
    if (cost.seconds == INFINITY || problem->pairs < tw_isa_lanes(isa))
        cost = cheaper(cost, tw_edit_predict_strips(machine, isa, problem, &setting));
    return cost;
}
