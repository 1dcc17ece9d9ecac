#include "edit/gpu/shapes.h"

#include "edit/iupac.h"

const tw_edit_shape *tw_edit_find_shape(const tw_edit_shape *shapes, const tw_edit_problem *problem,
                                        int words) {
    const tw_edit_alphabet *alphabet = problem->alphabet;
    bool bytes = problem->job->symbol_size == 1;
    int planes = bytes ? alphabet->planes : alphabet->bits[TW_EDIT_MAX_PLANES - 1] + 1;
    for (const tw_edit_shape *shape = shapes; shape->kernel; shape++)
        if (shape->words == words && shape->planes >= planes && (shape->planes <= 8) == bytes &&
            (shape->planes == TW_IUPAC_PLANES) == problem->job->iupac &&
            shape->swaps == problem->job->swaps)
            return shape;
    return NULL;
}

tw_edit_lifts tw_edit_lifts_for(const tw_edit_alphabet *alphabet) {
    tw_edit_lifts lifts;
    for (int plane = 0; plane < TW_COUNT(lifts.factors); plane++)
        lifts.factors[plane] = 0x80U >> alphabet->bits[plane] % 8;
    return lifts;
}

/* The counts below start from the machine code for compute capability 9.0. */

static double fetch_instructions(const tw_edit_shape *shape) {
    return shape->planes == TW_IUPAC_PLANES ? 200
           : shape->planes <= 8             ? TW_FIT(37.5)
                                            : TW_FIT(61.3) + TW_FIT(1.37) * shape->planes;
}

double tw_edit_chunk_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps) {
    /* Instructions from one column's word to the next column's. */
    const double chain = TW_FIT(5.04);
    const double handover = TW_FIT(21.5);
    /* At its shuffles and branches, in the time of instructions. */
    const double stalls = TW_FIT(34.4);
    double column =
        shape->words * (TW_FIT(7.39) + 3 * shape->swaps + TW_FIT(0.892) * shape->planes) +
        TW_FIT(1.54) * shape->planes + TW_FIT(3.52);
    double between = fetch_instructions(shape) + handover;
    double column_alone =
        tw_overlapped(TW_FIT(1.05) * column * gpu->issue_cycles, chain * gpu->latency_cycles);
    double alone = TW_EDIT_CHUNK * column_alone + (between + stalls) * gpu->latency_cycles;
    return tw_shared_cycles(gpu, TW_EDIT_CHUNK * column + between,
                            TW_MAX(alone, TW_FIT(1.0) * gpu->memory_cycles), warps);
}

double tw_edit_load_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps) {
    /* The ticket, the order, the offsets and the symbols, less what the caches answer. */
    const double dependent_loads = TW_FIT(2.05);
    double instructions = TW_FIT(137.0) + shape->words * (TW_FIT(1.63) * fetch_instructions(shape) +
                                                          TW_FIT(10.6) * shape->planes);
    double alone =
        TW_FIT(1.18) * instructions * gpu->issue_cycles + dependent_loads * gpu->memory_cycles;
    return tw_shared_cycles(gpu, instructions, alone, warps);
}
