/* Cost models of the CPU variants: columns of tiles, times the cycles that each takes. */
#include <math.h>

#include "edit/band.h"
#include "edit/cpu/shapes.h"
#include "edit/problem.h"
#include "edit/variants.h"

static const tw_cost impossible = {INFINITY, "", 0};

/* A column's instructions wait on each other, and several words overlap those waits. */
static double column_cycles(const tw_machine *machine, tw_isa isa, int words, int planes) {
    bool ternary = isa == TW_ISA_AVX512;
    double per_word = ternary ? 12 + planes : 17 + 2 * planes;
    double instructions = words * per_word + 2 * planes + (ternary ? 9 : 11);
    double spills = ternary ? 0 : 4 * TW_MAX(words - 3, 0); /* 16 registers hold three words */
    double latency = ternary ? 9 : 12;
    return fmax((instructions + spills) / machine->cpu.issue_rate[isa], latency);
}

/* To turn 32 symbols into planes. */
static double pack_cycles(const tw_edit_problem *problem, tw_isa isa) {
    bool quick = problem->job->symbol_size == 1 && !problem->job->backward;
    return (problem->job->iupac ? 100
            : quick             ? 8
                                : 35) +
           problem->alphabet->planes * (isa == TW_ISA_PORTABLE ? 8 : 3);
}

/* A band narrows as its allowance is spent, which about makes up for the passes that fail. */
static double pruned_width(const tw_edit_problem *problem) {
    double sum = 0;
    const int scenarios = tw_edit_scenarios(problem);
    for (int scenario = 0; scenario < scenarios; scenario++)
        sum += tw_edit_band_width(problem, tw_edit_scenario_distance(problem, scenario));
    return sum / scenarios;
}

static tw_cost share(const tw_machine *machine, double cycles_each, double pieces) {
    const double setup_cycles = 1000;
    return tw_share_among_threads(
        &machine->cpu, (setup_cycles + cycles_each * pieces) / machine->cpu.hertz, pieces);
}

tw_cost tw_edit_predict_reference(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_edit_problem *problem = untyped;
    double cycles = (60 + 4 * (problem->rows + 2) * problem->columns) * (double)problem->pairs;
    return tw_share_among_threads(&machine->cpu, cycles / machine->cpu.hertz,
                                  (double)problem->pairs);
}

tw_cost tw_edit_predict_lanes(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    (void)setting;
    const tw_edit_problem *problem = untyped;
    int words = tw_edit_strip_count(problem->max_rows, 32);
    if (words > TW_EDIT_MAX_WORDS)
        return impossible;
    double lanes = fmin(tw_isa_lanes(isa), (double)problem->pairs);
    double chunks = ceil(problem->columns / TW_EDIT_TILE_COLUMNS);
    double per_lane = 60 + (words + chunks) * pack_cycles(problem, isa) + 6 * chunks;
    double tiles = problem->columns * column_cycles(machine, isa, words, problem->alphabet->planes);
    return share(machine, tiles + lanes * per_lane, ceil((double)problem->pairs / lanes));
}

tw_cost tw_edit_predict_bands(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    if (problem->max_columns > TW_EDIT_BANDS_MAX_COLUMNS)
        return impossible;
    int words = setting->values[TW_EDIT_WORDS];
    double height = 32.0 * words;
    double strips = tw_edit_strip_count(problem->max_rows, 32 * words);
    double lanes = fmin(tw_isa_lanes(isa), (double)problem->pairs);
    /* The lanes' bands differ, and a strip covers them all. */
    double width = fmin(pruned_width(problem) + height + 2 * TW_EDIT_TILE_COLUMNS,
                        problem->columns + TW_EDIT_TILE_COLUMNS);
    double tiles = strips * width * column_cycles(machine, isa, words, problem->alphabet->planes);
    double per_lane =
        80 + 25 * strips + (strips * words + problem->columns / 32) * pack_cycles(problem, isa);
    return share(machine, tiles + lanes * per_lane, ceil((double)problem->pairs / lanes));
}

tw_cost tw_edit_predict_diagonals(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    const tw_edit_job *job = problem->job;
    if (job->mode != TW_EDIT_GLOBAL || job->swaps || job->iupac || job->margins)
        return impossible;
    tw_cost rest = tw_edit_predict_lanes(machine, isa, problem, setting);
    if (isinf(rest.seconds))
        rest =
            tw_edit_predict_bands(machine, isa, problem, &(tw_setting){{TW_EDIT_LEFTOVER_WORDS}});
    if (isinf(rest.seconds))
        return impossible;

    double left = 0;   /* the share of pairs that it leaves */
    double walked = 0; /* the share of columns that it takes to find out */
    for (int scenario = 0, scenarios = tw_edit_scenarios(problem); scenario < scenarios;
         scenario++) {
        double distance = tw_edit_scenario_distance(problem, scenario);
        left += tw_edit_chance_beyond(problem, distance, TW_EDIT_DIAGONALS_REACH) / scenarios;
        walked += fmin(TW_EDIT_DIAGONALS_REACH / fmax(distance, 1), 1) / scenarios;
    }
    int planes = problem->alphabet->planes;
    double instructions = isa == TW_ISA_AVX512 ? 13 + 6 * planes : 17 + 8 * planes;
    double column = fmax(instructions / machine->cpu.issue_rate[isa], 10);
    double lanes = fmin(tw_isa_lanes(isa), (double)problem->pairs);
    double chunks = walked * problem->columns / TW_EDIT_TILE_COLUMNS + 0.5;
    double per_lane = 90 + (2 * chunks + 1) * pack_cycles(problem, isa);
    tw_cost cost = share(machine, walked * problem->columns * column + lanes * per_lane,
                         ceil((double)problem->pairs / lanes));
    return (tw_cost){cost.seconds + left * rest.seconds, cost.bound,
                     left > 0 ? rest.threads : cost.threads};
}

typedef struct {
    double strips;
    double strip_cycles; /* for one strip */
    double lag_cycles;   /* from the start of a strip until the next can follow it */
    double packing_cycles;
} strips_model;

static strips_model model_strips(const tw_machine *machine, tw_isa isa,
                                 const tw_edit_problem *problem, const tw_setting *setting) {
    int words = setting->values[TW_EDIT_WORDS];
    int lanes = tw_isa_lanes(isa);
    double height = 32.0 * words * lanes;
    double skew = (double)TW_EDIT_TILE_COLUMNS * lanes;
    double width = pruned_width(problem);
    double column = column_cycles(machine, isa, words, problem->alphabet->planes) + 1.5;
    double shift = width + height < problem->columns ? height : 0;
    return (strips_model){
        .strips = tw_edit_strip_count((int32_t)problem->rows, (int32_t)height),
        .strip_cycles = (fmin(width + height, problem->columns) + skew) * column +
                        lanes * words * pack_cycles(problem, isa) + 200,
        .lag_cycles = (shift + skew + TW_EDIT_TILE_COLUMNS * TW_EDIT_HANDOVER_CHUNKS) * column,
        .packing_cycles = 500 + problem->columns / 32 * pack_cycles(problem, isa)};
}

tw_cost tw_edit_predict_strips(const tw_machine *machine, tw_isa isa, const void *untyped,
                               const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    strips_model model = model_strips(machine, isa, problem, setting);
    return share(machine, model.packing_cycles + model.strips * model.strip_cycles,
                 (double)problem->pairs);
}

tw_cost tw_edit_predict_pipeline(const tw_machine *machine, tw_isa isa, const void *untyped,
                                 const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    const double passes = 3;
    strips_model model = model_strips(machine, isa, problem, setting);
    /* Only so many strips fit along the band at once. */
    double room = fmin(model.strips, ceil(model.strip_cycles / model.lag_cycles));
    double threads = fmin(room, machine->cpu.threads);
    /* Every thread waits whenever one ahead of it is held up. */
    double handover_loss = 1.05 + 0.08 * log2(threads);
    double cycles = model.packing_cycles + (threads - 1) * model.lag_cycles +
                    ceil(model.strips / threads) * model.strip_cycles * handover_loss;
    double seconds = cycles / machine->cpu.hertz + passes * threads * machine->cpu.thread_seconds;
    return (tw_cost){seconds * (double)problem->pairs,
                     room < machine->cpu.threads ? "latency" : "issue rate", (int)threads};
}
