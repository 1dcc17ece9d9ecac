/* Cost models of the CPU variants: columns of tiles, times the cycles that each takes. */
#include <math.h>

#include "edit/band.h"
#include "edit/cpu/shapes.h"
#include "edit/problem.h"
#include "edit/variants.h"

static const tw_cost impossible = {INFINITY, "", 0};

/* A column's instructions wait on each other, and several words overlap those waits. */
static double column_cycles(const tw_machine *machine, tw_isa isa, int words, int planes) {
    const double word = tw_by_isa(isa, TW_FIT(17.0), TW_FIT(17.0), TW_FIT(12.0)) +
                        tw_by_isa(isa, TW_FIT(2.0), TW_FIT(2.0), TW_FIT(1.0)) * planes;
    const double fixed = tw_by_isa(isa, TW_FIT(11.0), TW_FIT(11.0), TW_FIT(9.0)) +
                         tw_by_isa(isa, TW_FIT(2.0), TW_FIT(2.0), TW_FIT(2.0)) * planes;
    /* 16 registers hold three words. */
    const double spills =
        tw_by_isa(isa, TW_FIT(4.0), TW_FIT(4.0), TW_FIT(0.5)) * TW_MAX(words - 3, 0);
    return tw_overlapped((words * word + fixed + spills) / machine->cpu.issue_rate[isa],
                         tw_by_isa(isa, TW_FIT(10.0), TW_FIT(10.0), TW_FIT(9.0)));
}

/* To turn 32 symbols into planes. */
static double pack_cycles(const tw_edit_problem *problem, tw_isa isa) {
    const tw_edit_job *job = problem->job;
    const int planes = problem->alphabet->planes;
    if (job->symbol_size == 1 && !job->backward && !job->iupac)
        return TW_FIT(8.0) + planes * tw_by_isa(isa, TW_FIT(8.0), TW_FIT(3.0), TW_FIT(3.0));
    return (job->iupac ? 100 : TW_FIT(35.0)) +
           planes * tw_by_isa(isa, TW_FIT(8.0), TW_FIT(3.0), TW_FIT(3.0));
}

/* A band narrows as its allowance is spent, which about makes up for the passes that fail. */
static double pruned_width(const tw_edit_problem *problem) {
    const tw_edit_mode mode = problem->job->mode;
    const double least = tw_edit_band_width(problem, tw_edit_mean_floor(problem));
    if (tw_edit_takes_one_pass(problem->job))
        return tw_edit_band_width(problem, problem->limit);
    double sum = 0;
    const int scenarios = tw_edit_scenarios(problem);
    for (int scenario = 0; scenario < scenarios; scenario++) {
        const double distance = tw_edit_scenario_distance(problem, scenario);
        /* Strings that are far over their limit soon die out. */
        const double lasting = distance < problem->limit ? 1 : TW_FIT(0.7);
        sum += lasting * (tw_edit_band_width(problem, distance) - least);
    }
    return sum / scenarios *
               (mode == TW_EDIT_GLOBAL   ? TW_FIT(1.0)
                : mode == TW_EDIT_PREFIX ? TW_FIT(0.8)
                                         : TW_FIT(0.8)) +
           least * (mode == TW_EDIT_INFIX ? TW_FIT(0.8) : 1);
}

/* Only long strings are read at a pace that memory can set. */
static tw_cost share(const tw_machine *machine, const tw_edit_problem *problem, double setup_cycles,
                     double cycles_each, double pieces) {
    const tw_cpu_model *cpu = &machine->cpu;
    const double bytes = (double)problem->pairs *
                         ((problem->rows + problem->columns) * problem->job->symbol_size + 24);
    const double computing = cycles_each * pieces / cpu->hertz;
    const double setup = setup_cycles / cpu->hertz;
    const double fetching = bytes / cpu->cache_bytes_per_second;
    return tw_share_work(
        cpu, (tw_work){setup + computing + TW_FIT(0.5) * bytes * tw_byte_seconds(cpu, bytes),
                       TW_FIT(1.1) * computing + TW_FIT(1.0) * fetching, TW_FIT(1.0) * setup,
                       pieces, TW_FIT(1.0)});
}

tw_cost tw_edit_predict_reference(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_edit_problem *problem = untyped;
    return share(machine, problem, TW_FIT(400.0),
                 TW_FIT(60.0) + TW_FIT(7.0) * (problem->rows + 2) * problem->columns,
                 (double)problem->pairs);
}

static double lanes_in_use(const tw_edit_problem *problem, tw_isa isa) {
    return (double)TW_MIN(tw_isa_lanes(isa), problem->pairs);
}

static double group_count(const tw_edit_problem *problem, tw_isa isa) {
    return (double)TW_CEIL_DIV(problem->pairs, tw_isa_lanes(isa));
}

tw_cost tw_edit_predict_lanes(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    (void)setting;
    const tw_edit_problem *problem = untyped;
    const int words = tw_edit_strip_count(problem->max_rows, 32);
    if (words > TW_EDIT_MAX_WORDS)
        return impossible;
    const double chunks = TW_CEIL_DIV(problem->max_columns, TW_EDIT_TILE_COLUMNS);
    const double per_lane = TW_FIT(60.0) +
                            TW_FIT(1.0) * (words + chunks) * pack_cycles(problem, isa) +
                            TW_FIT(6.0) * chunks;
    const double tiles = TW_FIT(1.0) * problem->columns *
                         column_cycles(machine, isa, words, problem->alphabet->planes);
    return share(machine, problem, tw_by_isa(isa, TW_FIT(700.0), TW_FIT(700.0), TW_FIT(700.0)),
                 TW_FIT(50.0) + tiles + lanes_in_use(problem, isa) * per_lane,
                 group_count(problem, isa));
}

typedef struct {
    double strips;
    double strip_cycles; /* for one strip */
    double lag_cycles;   /* from the start of a strip until the next can follow it */
    double packing_cycles;
} strips_model;

static strips_model model_strips(const tw_machine *machine, tw_isa isa,
                                 const tw_edit_problem *problem, int words, double width) {
    const int lanes = tw_isa_lanes(isa);
    const double height = 32.0 * words * lanes;
    const double skew = (double)TW_EDIT_TILE_COLUMNS * lanes;
    const double strips = tw_edit_strip_count((int32_t)problem->rows, (int32_t)height);
    const double column = tw_by_isa(isa, TW_FIT(1.0), TW_FIT(1.0), TW_FIT(1.0)) *
                              column_cycles(machine, isa, words, problem->alphabet->planes) +
                          TW_FIT(1.5);
    const double rows = problem->rows / strips;
    /* A first pass is as wide as the skew. If that is too narrow, some of its strips are in vain.
     */
    const double in_vain = strips > 1 && width > skew ? TW_FIT(0.5) * skew / width : 0;
    const double columns =
        TW_MIN(width + TW_FIT(0.5) * skew + TW_FIT(1.0) * rows, problem->columns) +
        TW_FIT(1.0) * skew;
    const double shift = width + height < problem->columns ? height : 0;
    return (strips_model){
        .strips = strips,
        .strip_cycles = (columns + in_vain * (rows + 2 * skew)) * column +
                        TW_FIT(1.0) * rows / 32 * pack_cycles(problem, isa) + TW_FIT(200.0) +
                        TW_FIT(4.0) * lanes * words,
        .lag_cycles = (TW_FIT(1.0) * shift + TW_FIT(1.0) * skew +
                       TW_FIT(1.0) * TW_EDIT_TILE_COLUMNS * TW_EDIT_HANDOVER_CHUNKS) *
                      column,
        .packing_cycles =
            TW_FIT(300.0) + problem->columns / 32 * (pack_cycles(problem, isa) + TW_FIT(10.0))};
}

tw_cost tw_edit_predict_bands(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    if (problem->max_columns > TW_EDIT_BANDS_MAX_COLUMNS)
        return impossible;
    const int words = setting->values[TW_EDIT_WORDS];
    const double height = 32.0 * words;
    const double strips = tw_edit_strip_count(problem->max_rows, 32 * words);
    const double lanes = lanes_in_use(problem, isa);
    /* The lanes' bands differ, and a strip covers them all. */
    const double band = pruned_width(problem) * (TW_FIT(0.9) + TW_FIT(0.2) * lanes / (lanes + 3));
    const double width = TW_MIN(band + TW_FIT(1.0) * height + TW_FIT(64.0),
                                TW_FIT(1.0) * problem->columns + TW_FIT(32.0));
    const double tiles =
        strips *
        (TW_FIT(1.0) * width * column_cycles(machine, isa, words, problem->alphabet->planes) +
         TW_FIT(50.0));
    const double per_lane = TW_FIT(80.0) + strips * (TW_FIT(25.0) + TW_FIT(0.1) * width) +
                            (TW_FIT(1.0) * strips * words + TW_FIT(1.0) * problem->columns / 32) *
                                pack_cycles(problem, isa);
    return share(machine, problem, tw_by_isa(isa, TW_FIT(1000.0), TW_FIT(1000.0), TW_FIT(1000.0)),
                 tiles + lanes * per_lane, group_count(problem, isa));
}

tw_cost tw_edit_predict_diagonals(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    const tw_edit_job *job = problem->job;
    if (job->mode != TW_EDIT_GLOBAL || job->swaps || job->iupac || job->margins ||
        problem->max_columns > TW_EDIT_BANDS_MAX_COLUMNS)
        return impossible;
    double left = 0;   /* the share of pairs that it leaves */
    double walked = 0; /* the share of columns that it takes to find out */
    for (int scenario = 0, scenarios = tw_edit_scenarios(problem); scenario < scenarios;
         scenario++) {
        double distance = tw_edit_scenario_distance(problem, scenario);
        left += tw_edit_chance_beyond(problem, distance, TW_EDIT_DIAGONALS_REACH) / scenarios;
        walked += TW_EDIT_DIAGONALS_REACH / TW_MAX(distance, TW_EDIT_DIAGONALS_REACH) / scenarios;
    }
    const int planes = problem->alphabet->planes;
    const double instructions = tw_by_isa(isa, TW_FIT(17.0), TW_FIT(17.0), TW_FIT(13.0)) +
                                tw_by_isa(isa, TW_FIT(8.0), TW_FIT(8.0), TW_FIT(6.0)) * planes;
    const double column = tw_overlapped(instructions / machine->cpu.issue_rate[isa], TW_FIT(9.0));
    const double chunks = walked * problem->columns / TW_EDIT_TILE_COLUMNS + 0.5;
    const double per_lane =
        TW_FIT(90.0) + (TW_FIT(2.0) * chunks + TW_FIT(1.0)) * pack_cycles(problem, isa);
    /* Where it decides nothing, it tries only one group in eight. */
    const double groups = group_count(problem, isa);
    const double tried = 1 - left * left * 0.875 * (groups - 1) / (groups + TW_FIT(4.0));
    const tw_cost cost =
        share(machine, problem, tw_by_isa(isa, TW_FIT(1000.0), TW_FIT(1000.0), TW_FIT(1000.0)),
              tried * (walked * problem->columns * column + lanes_in_use(problem, isa) * per_lane),
              groups);
    if (left == 0)
        return cost;
    const tw_cost rest =
        problem->max_rows <= 32 * TW_EDIT_MAX_WORDS
            ? tw_edit_predict_lanes(machine, isa, problem, setting)
            : tw_edit_predict_bands(machine, isa, problem, &(tw_setting){{TW_EDIT_LEFTOVER_WORDS}});
    return (tw_cost){cost.seconds + left * rest.seconds, cost.bound,
                     TW_MAX(rest.threads, cost.threads)};
}

tw_cost tw_edit_predict_strips(const tw_machine *machine, tw_isa isa, const void *untyped,
                               const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    const strips_model model =
        model_strips(machine, isa, problem, setting->values[TW_EDIT_WORDS], pruned_width(problem));
    return share(machine, problem, TW_FIT(1000.0),
                 model.packing_cycles + model.strips * model.strip_cycles, (double)problem->pairs);
}

tw_cost tw_edit_predict_pipeline(const tw_machine *machine, tw_isa isa, const void *untyped,
                                 const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    tw_cpu_model cpu = machine->cpu;
    cpu.team = 0; /* it has one of its own size */
    const strips_model model =
        model_strips(machine, isa, problem, setting->values[TW_EDIT_WORDS], pruned_width(problem));
    /* Only so many strips fit along the band at once. */
    const double fitting = model.strip_cycles / model.lag_cycles;
    const double room = TW_MIN(model.strips, ceil(TW_FIT(1.0) * fitting + TW_FIT(0.3)));
    const double threads = cpu.uses_all ? cpu.threads : TW_MIN(room, cpu.threads);
    const double working = TW_MIN(threads, model.strips);
    /* Every thread waits whenever one ahead of it is held up. */
    const double handover_loss =
        threads > 1 ? TW_FIT(1.1) + TW_FIT(0.3) * threads / (threads + 8) : 1;
    const double side_by_side = (working - 1) * model.lag_cycles * TW_FIT(1.0) +
                                ceil(model.strips / threads) * model.strip_cycles * handover_loss /
                                    tw_thread_pace(&cpu, threads);
    const double in_turn =
        (model.strips - 1) * TW_MIN(model.lag_cycles, model.strip_cycles) * TW_FIT(1.0) +
        model.strip_cycles;
    const double cycles = model.packing_cycles + TW_MAX(side_by_side, in_turn);
    const double waking = tw_team_seconds(&cpu, threads);
    cpu.threads_idle = false;
    const double each = cycles / cpu.hertz + TW_FIT(2.0) * tw_team_seconds(&cpu, threads);
    return (tw_cost){1100 / cpu.hertz + waking + each * (double)problem->pairs,
                     room < cpu.threads ? "latency" : "issue rate", (int)threads};
}
