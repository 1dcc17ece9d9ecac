/* Cost models of the CPU variants: columns of tiles, times the cycles that each takes. */
#include <math.h>

#include "edit/band.h"
#include "edit/cpu/leftovers.h"
#include "edit/cpu/shapes.h"

static const tw_cost impossible = {INFINITY, "", 0};

/* A column's instructions wait on each other, and several words overlap those waits. */
static double column_cycles(const tw_machine *machine, tw_isa isa, int words, int planes) {
    const double word = tw_by_isa(isa, TW_FIT(24.0), TW_FIT(19.3), TW_FIT(18.9)) +
                        tw_by_isa(isa, TW_FIT(1.53), TW_FIT(0.786), TW_FIT(0.529)) * planes;
    const double fixed = tw_by_isa(isa, TW_FIT(4.39), TW_FIT(1.11), TW_FIT(1.36)) +
                         tw_by_isa(isa, TW_FIT(3.03), TW_FIT(3.55), TW_FIT(5.43)) * planes;
    /* 16 registers hold three words. */
    const double spills =
        tw_by_isa(isa, TW_FIT(6.84), TW_FIT(11.6), TW_FIT(2.58)) * TW_MAX(words - 3, 0);
    return tw_overlapped((words * word + fixed + spills) / machine->cpu.issue_rate[isa],
                         tw_by_isa(isa, TW_FIT(10.8), TW_FIT(7.53), TW_FIT(3.56)));
}

/* To turn 32 symbols into planes. */
static double pack_cycles(const tw_edit_problem *problem, tw_isa isa) {
    const tw_edit_job *job = problem->job;
    const int planes = problem->alphabet->planes;
    if (job->symbol_size == 1 && !job->backward && !job->iupac)
        return TW_FIT(2.75) + planes * tw_by_isa(isa, TW_FIT(19.4), TW_FIT(5.63), TW_FIT(1.4));
    return (job->iupac ? 100 : TW_FIT(28.6)) +
           planes * tw_by_isa(isa, TW_FIT(15.1), TW_FIT(3.81), TW_FIT(1.98));
}

/* A band narrows as its allowance is spent, which about makes up for the passes that fail. */
static double pruned_width(const tw_edit_problem *problem) {
    const tw_edit_mode mode = problem->job->mode;
    if (tw_edit_takes_one_pass(problem->job))
        return tw_edit_band_width(problem, problem->limit);
    const double least = tw_edit_band_width(problem, tw_edit_mean_floor(problem));
    double sum = 0;
    const int scenarios = tw_edit_scenarios(problem);
    for (int scenario = 0; scenario < scenarios; scenario++) {
        const double distance = tw_edit_scenario_distance(problem, scenario);
        /* Strings that are far over their limit soon die out. */
        const double lasting = distance < problem->limit ? 1 : TW_FIT(0.656);
        sum += lasting * (tw_edit_band_width(problem, distance) - least);
    }
    return sum / scenarios *
               (mode == TW_EDIT_GLOBAL   ? TW_FIT(0.758)
                : mode == TW_EDIT_PREFIX ? TW_FIT(0.684)
                                         : TW_FIT(0.231)) +
           least * (mode == TW_EDIT_INFIX ? TW_FIT(0.743) : 1);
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
        cpu, (tw_work){setup + computing + TW_FIT(1.87) * bytes * tw_byte_seconds(cpu, bytes),
                       TW_FIT(1.01) * computing + TW_FIT(2.84) * fetching, TW_FIT(0.223) * setup,
                       pieces, TW_FIT(1.05)});
}

tw_cost tw_edit_predict_reference(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_edit_problem *problem = untyped;
    return share(machine, problem, TW_FIT(123.0),
                 TW_FIT(76.5) + TW_FIT(8.99) * (problem->rows + 2) * problem->columns,
                 (double)problem->pairs);
}

static double lanes_in_use(const tw_edit_problem *problem, tw_isa isa) {
    return (double)TW_MIN(tw_isa_lanes(isa), problem->pairs);
}

static double group_count(const tw_edit_problem *problem, tw_isa isa) {
    return ceil((double)problem->pairs / tw_isa_lanes(isa));
}

tw_cost tw_edit_predict_lanes(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    (void)setting;
    const tw_edit_problem *problem = untyped;
    const int words = tw_edit_strip_count(problem->max_rows, 32);
    if (words > TW_EDIT_MAX_WORDS)
        return impossible;
    const double chunks = ceil((double)problem->max_columns / TW_EDIT_TILE_COLUMNS);
    const double per_lane = TW_FIT(25.2) +
                            TW_FIT(0.764) * (words + chunks) * pack_cycles(problem, isa) +
                            TW_FIT(42.3) * chunks;
    const double tiles =
        problem->columns * column_cycles(machine, isa, words, problem->alphabet->planes);
    return share(machine, problem, tw_by_isa(isa, TW_FIT(986.0), TW_FIT(977.0), TW_FIT(1010.0)),
                 TW_FIT(41.4) + tiles + lanes_in_use(problem, isa) * per_lane,
                 group_count(problem, isa));
}

typedef struct {
    double strips;
    double strip_cycles; /* for one strip */
    double lag_cycles;   /* from the start of a strip until the next can follow it */
    double packing_cycles;
} strips_model;

static strips_model model_strips(const tw_machine *machine, tw_isa isa,
                                 const tw_edit_problem *problem, const tw_setting *setting) {
    const int words = setting->values[TW_EDIT_WORDS];
    const int lanes = tw_isa_lanes(isa);
    const double height = 32.0 * words * lanes;
    const double skew = (double)TW_EDIT_TILE_COLUMNS * lanes;
    const double strips = tw_edit_strip_count((int32_t)problem->rows, (int32_t)height);
    double width = pruned_width(problem);
    if (problem->job->mode == TW_EDIT_INFIX) /* no diagonal is dead before the first strip ends */
        width += TW_FIT(0.7) * TW_MAX(problem->columns - problem->rows - width, 0) / strips;
    const double column = tw_by_isa(isa, TW_FIT(1.14), TW_FIT(1.37), TW_FIT(1.04)) *
                              column_cycles(machine, isa, words, problem->alphabet->planes) +
                          TW_FIT(0.478);
    const double rows = problem->rows / strips;
    /* A first pass is as wide as the skew. If that is too narrow, some of its strips are in vain.
     */
    const double in_vain = strips > 1 && width > skew ? TW_FIT(0.277) * skew / width : 0;
    const double columns =
        TW_MIN(width + TW_FIT(0.232) * skew + TW_FIT(0.811) * rows, problem->columns) +
        TW_FIT(0.852) * skew;
    const double shift = width + height < problem->columns ? height : 0;
    return (strips_model){
        .strips = strips,
        .strip_cycles = (columns + in_vain * (rows + 2 * skew)) * column +
                        TW_FIT(0.632) * rows / 32 * pack_cycles(problem, isa) + TW_FIT(115.0) +
                        TW_FIT(3.86) * lanes * words,
        .lag_cycles = (TW_FIT(1.68) * shift + TW_FIT(0.857) * skew +
                       TW_FIT(1.75) * TW_EDIT_TILE_COLUMNS * TW_EDIT_HANDOVER_CHUNKS) *
                      column,
        .packing_cycles =
            TW_FIT(221.0) + problem->columns / 32 * (pack_cycles(problem, isa) + TW_FIT(23.9))};
}

tw_cost tw_edit_predict_bands(const tw_machine *machine, tw_isa isa, const void *untyped,
                              const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    if (problem->max_columns > TW_EDIT_BANDS_MAX_COLUMNS)
        return TW_UNSUITED;
    const int words = setting->values[TW_EDIT_WORDS];
    const double height = 32.0 * words;
    const double strips = tw_edit_strip_count(problem->max_rows, 32 * words);
    const double lanes = lanes_in_use(problem, isa);
    /* The lanes' bands differ, and a strip covers them all. */
    const double band =
        pruned_width(problem) * (TW_FIT(0.431) + TW_FIT(1.29) * lanes / (lanes + 3));
    const double width = TW_MIN(band + height + TW_FIT(35.1), problem->columns + TW_FIT(3.19));
    const double column = tw_by_isa(isa, TW_FIT(1.21), TW_FIT(1.54), TW_FIT(1.25)) *
                          column_cycles(machine, isa, words, problem->alphabet->planes);
    const double tiles = strips * (width * column + TW_FIT(39.6));
    const double per_lane =
        TW_FIT(169.0) + strips * (TW_FIT(26.2) + TW_FIT(0.00994) * width) +
        TW_FIT(0.885) * (strips * words + problem->columns / 32) * pack_cycles(problem, isa);
    return share(machine, problem, tw_by_isa(isa, TW_FIT(1220.0), TW_FIT(1250.0), TW_FIT(1220.0)),
                 tiles + lanes * per_lane, group_count(problem, isa));
}

tw_cost tw_edit_predict_leftovers(const tw_machine *machine, tw_isa isa,
                                  const tw_edit_problem *problem, tw_edit_finisher *finisher) {
    const tw_setting setting = {{TW_EDIT_LEFTOVER_WORDS}};
    *finisher = TW_EDIT_BY_LANES;
    if (problem->max_rows <= 32 * TW_EDIT_MAX_WORDS)
        return tw_edit_predict_lanes(machine, isa, problem, &setting);
    const tw_cost bands = tw_edit_predict_bands(machine, isa, problem, &setting);
    const tw_cost strips = problem->pairs < tw_isa_lanes(isa) || bands.seconds == INFINITY
                               ? tw_edit_predict_strips(machine, isa, problem, &setting)
                               : impossible;
    *finisher = strips.seconds < bands.seconds ? TW_EDIT_BY_STRIPS : TW_EDIT_BY_BANDS;
    const tw_cost best = *finisher == TW_EDIT_BY_STRIPS ? strips : bands;
    const tw_cost pipeline = problem->pairs < machine->cpu.threads
                                 ? tw_edit_predict_pipeline(machine, isa, problem, &setting)
                                 : impossible;
    if (best.seconds <= pipeline.seconds)
        return best;
    *finisher = TW_EDIT_BY_PIPELINE;
    return pipeline;
}

/* For one diagonal at one cost. */
static double furthest_cycles(const tw_machine *machine) {
    return TW_FIT(30.0) / machine->cpu.issue_rate[TW_ISA_PORTABLE];
}

static int32_t reach_for(const tw_machine *machine, const tw_edit_problem *problem, tw_cost rest) {
    const double cycles = rest.seconds * machine->cpu.hertz * TW_MIN(rest.threads, problem->pairs) /
                          (double)problem->pairs;
    return (int32_t)TW_MIN(sqrt(cycles / furthest_cycles(machine)) + 4, 1 << 20);
}

int32_t tw_edit_furthest_reach(const tw_machine *machine, tw_isa isa,
                               const tw_edit_problem *problem) {
    tw_edit_finisher finisher;
    return reach_for(machine, problem, tw_edit_predict_leftovers(machine, isa, problem, &finisher));
}

tw_cost tw_edit_predict_furthest(const tw_machine *machine, tw_isa isa, const void *untyped,
                                 const tw_setting *setting) {
    (void)setting;
    const tw_edit_problem *problem = untyped;
    const tw_edit_job *job = problem->job;
    if (job->mode != TW_EDIT_GLOBAL || job->swaps || job->iupac || job->margins)
        return impossible;
    tw_edit_finisher finisher;
    const tw_cost rest = tw_edit_predict_leftovers(machine, isa, problem, &finisher);
    const double reach = reach_for(machine, problem, rest);
    const double most = TW_MIN(reach, problem->limit);
    /* Probes that find a few edits give little more than a ceiling, and those that find none only
     * that. Each scenario is then a half or a quarter of the last. */
    const double found = problem->divergence * TW_EDIT_PROBES * TW_EDIT_PROBE_ROWS;
    const bool unseen = found > 0 && found < 3.5 && !tw_edit_takes_one_pass(job);
    const int halvings = found < 1.5 ? 2 : 1;
    const int scenarios = unseen ? 4 : tw_edit_scenarios(problem);
    const double floor = tw_edit_mean_floor(problem);
    double left = 0;
    double cells = 0;
    double edits = 0;
    for (int scenario = 0; scenario < scenarios; scenario++) {
        const double distance = unseen ? floor + (tw_edit_scenario_distance(problem, 0) - floor) /
                                                     (1 << halvings * scenario)
                                       : tw_edit_scenario_distance(problem, scenario);
        const double cost = TW_MIN(distance, most) + 1;
        left += tw_edit_chance_beyond(problem, distance, reach) / scenarios;
        cells += TW_MIN(cost * cost, (most + 1) * (most + 1) / 2 + 1) / scenarios;
        edits += cost / scenarios;
    }
    /* The end of each run of matches is a surprise to the branch predictor. */
    const double each = TW_FIT(40.0) + TW_FIT(45.0) * edits + cells * furthest_cycles(machine) +
                        problem->rows * job->symbol_size *
                            tw_by_isa(isa, TW_FIT(0.25), TW_FIT(0.065), TW_FIT(0.06));
    const tw_cost cost = share(machine, problem, TW_FIT(1500.0), each, (double)problem->pairs);
    return (tw_cost){cost.seconds + left * rest.seconds, cost.bound,
                     left > 0 && finisher != TW_EDIT_BY_PIPELINE
                         ? TW_MAX(rest.threads, cost.threads)
                         : cost.threads};
}

tw_cost tw_edit_predict_diagonals(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)setting;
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
    const double instructions = tw_by_isa(isa, TW_FIT(11.1), TW_FIT(1.4), TW_FIT(5.22)) +
                                tw_by_isa(isa, TW_FIT(8.55), TW_FIT(6.41), TW_FIT(13.3)) * planes;
    const double column = tw_overlapped(instructions / machine->cpu.issue_rate[isa], TW_FIT(2.02));
    const double chunks = walked * problem->columns / TW_EDIT_TILE_COLUMNS + 0.5;
    const double per_lane = tw_by_isa(isa, TW_FIT(60.3), TW_FIT(49.9), TW_FIT(106.0)) +
                            (2 * chunks + 1) *
                                tw_by_isa(isa, TW_FIT(0.919), TW_FIT(1.52), TW_FIT(1.67)) *
                                pack_cycles(problem, isa);
    /* Where it decides nothing, it tries only one group in eight. */
    const double groups = group_count(problem, isa);
    const double tried = 1 - left * 0.875 * (groups - 1) / (groups + TW_FIT(0.489));
    const tw_cost cost =
        share(machine, problem, tw_by_isa(isa, TW_FIT(1130.0), TW_FIT(1220.0), TW_FIT(1070.0)),
              tried * (walked * problem->columns * column + lanes_in_use(problem, isa) * per_lane),
              groups);
    if (left == 0)
        return cost;
    tw_edit_finisher finisher;
    const tw_cost rest = tw_edit_predict_leftovers(machine, isa, problem, &finisher);
    return (tw_cost){cost.seconds + left * rest.seconds, cost.bound,
                     TW_MAX(rest.threads, cost.threads)};
}

tw_cost tw_edit_predict_strips(const tw_machine *machine, tw_isa isa, const void *untyped,
                               const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    const strips_model model = model_strips(machine, isa, problem, setting);
    return share(machine, problem, TW_FIT(935.0),
                 model.packing_cycles + model.strips * model.strip_cycles, (double)problem->pairs);
}

tw_cost tw_edit_predict_pipeline(const tw_machine *machine, tw_isa isa, const void *untyped,
                                 const tw_setting *setting) {
    const tw_edit_problem *problem = untyped;
    tw_cpu_model cpu = machine->cpu;
    cpu.team = 0; /* it has one of its own size */
    const strips_model model = model_strips(machine, isa, problem, setting);
    /* Only so many strips fit along the band at once. */
    const double fitting = model.strip_cycles / model.lag_cycles;
    const double room = TW_MIN(model.strips, ceil(TW_FIT(1.33) * fitting + TW_FIT(0.404)));
    const double threads = cpu.uses_all ? cpu.threads : TW_MIN(room, cpu.threads);
    if (threads == 1) { /* it is the strips, with a handover for nothing */
        cpu.threads = 1;
        const double alone =
            tw_edit_predict_strips(&(tw_machine){.cpu = cpu}, isa, problem, setting).seconds;
        return (tw_cost){1.05 * alone, "latency", 1};
    }
    const double working = TW_MIN(threads, model.strips);
    /* Every thread waits whenever one ahead of it is held up. */
    const double handover_loss = TW_FIT(1.0) + TW_FIT(0.183) * threads / (threads + 8);
    const double side_by_side = (working - 1) * model.lag_cycles * TW_FIT(0.525) +
                                ceil(model.strips / threads) * model.strip_cycles * handover_loss /
                                    tw_thread_pace(&cpu, threads);
    const double in_turn =
        (model.strips - 1) * TW_MIN(model.lag_cycles, model.strip_cycles) * TW_FIT(0.898) +
        model.strip_cycles;
    /* An infix pass that fails ends in its first strip, so there is nothing to share. */
    const bool guesses =
        problem->job->mode == TW_EDIT_INFIX && !tw_edit_takes_one_pass(problem->job);
    const double in_vain = guesses ? TW_FIT(0.8) * model.strip_cycles : 0;
    const double cycles = model.packing_cycles + in_vain + TW_MAX(side_by_side, in_turn);
    const double waking = tw_team_seconds(&cpu, threads);
    cpu.threads_idle = false;
    const double each = cycles / cpu.hertz + TW_FIT(0.916) * tw_team_seconds(&cpu, threads);
    return (tw_cost){1100 / cpu.hertz + waking + each * (double)problem->pairs,
                     room < cpu.threads ? "latency" : "issue rate", (int)threads};
}
