/* The cost model of the wavefront variant. */
#include <math.h>

#include "edit/gpu/wavefront.h"

typedef struct {
    double seconds;
    bool latency_bound;
} pass_cost;

/* A pass takes as long as its critical path, which runs down the strips and along the columns, or
 * as the rounds of strips that each warp must do, whichever is longer. */
static pass_cost predict_pass(const tw_gpu_model *gpu, const tw_edit_problem *problem,
                              const tw_setting *setting, double k) {
    const double lag = TW_WARP + TW_FIT(5.66); /* chunks from one strip to the next */
    int words = setting->values[TW_EDIT_WORDS];
    int ends = setting->values[TW_EDIT_ENDS];
    const tw_edit_shape *shape = tw_edit_find_shape(tw_edit_wavefront_shapes, problem, words);
    const tw_edit_job *job = problem->job;
    if (!shape || (ends == 2 && !tw_edit_has_two_ends(job)))
        return (pass_cost){INFINITY, false};
    double strips = tw_edit_wavefront_strips((int32_t)problem->rows, ends, words);
    double halves = (double)problem->pairs * ends;

    /* The matrix cuts off the corners of a wide band. */
    double width = tw_edit_band_width(problem, k);
    double overhang = (width - tw_edit_band_width(problem, tw_edit_mean_floor(problem))) / 2;
    double columns =
        width - overhang * overhang / (problem->rows + 1) + TW_FIT(0.528) * TW_WARP * 32 * words;
    double last_column = problem->rows / ends + width - overhang;
    double strip_chunks = TW_MIN(columns, problem->columns) / TW_EDIT_CHUNK + TW_WARP;
    double path_chunks = TW_MIN(last_column, problem->columns) / TW_EDIT_CHUNK + strips * lag;

    double schedulers = gpu->multiprocessors * gpu->schedulers;
    double strips_per_scheduler = ceil(halves * strips / schedulers);
    int resident = tw_resident_warps(gpu, shape->usage);
    double warps = TW_MIN(TW_MIN(setting->values[TW_EDIT_WARPS], resident), strips_per_scheduler);
    double rounds = ceil(strips_per_scheduler / warps);
    double last_round = strips - 1 - (rounds - 1) * schedulers * warps / halves;
    double shared_chunks = rounds * strip_chunks + TW_MAX(last_round, 0) * lag;
    /* Strips move in step, so the pace is that of a scheduler with all its warps at work. */
    const double handing_on = strips > 1 ? TW_FIT(30.8) : TW_FIT(15.6);
    const double chunk = TW_FIT(0.88) * tw_edit_chunk_cycles(gpu, shape, warps) + handing_on;
    /* A strip that is too short to be followed closely leaves the next one alone. */
    const double close = strip_chunks / (strip_chunks + TW_FIT(4.65));
    const double path_chunk =
        warps > 1 ? close * chunk + (1 - close) * tw_edit_chunk_cycles(gpu, shape, 1) : chunk;
    const double reading = problem->columns * (job->margins ? 0.2
                                               : ends == 2  ? TW_FIT(0.05)
                                                            : TW_FIT(0.0499));
    double cycles = TW_MAX(path_chunks * path_chunk, shared_chunks * chunk) +
                    TW_FIT(0.729) * rounds * tw_edit_load_cycles(gpu, shape, warps) + reading +
                    TW_FIT(49.0) * (double)problem->pairs + TW_FIT(1.9) * halves * strips;
    return (pass_cost){cycles / gpu->hertz +
                           (TW_FIT(2.1) + TW_FIT(0.196) * ends) * gpu->launch_seconds,
                       rounds == 1 || path_chunks > 0.9 * shared_chunks};
}

tw_cost tw_edit_predict_wavefront(const tw_machine *machine, tw_isa isa, const void *untyped,
                                  const tw_setting *setting) {
    (void)isa;
    const tw_edit_problem *problem = untyped;
    const tw_gpu_model *gpu = &machine->gpu;
    double k = tw_edit_first_limit(problem->job, problem->rows, tw_edit_mean_floor(problem),
                                   problem->limit, setting);
    pass_cost first = predict_pass(gpu, problem, setting, k);
    double seconds = TW_FIT(5.86) * gpu->launch_seconds +
                     TW_FIT(2.84e-08) * (double)problem->pairs + first.seconds;

    /* Planning each second pass in full would take too long. Where one is bound by the issue rate,
     * twice the words stand in for the best. */
    tw_setting wider = *setting;
    wider.values[TW_EDIT_WORDS] *= 2;
    for (int scenario = 0, scenarios = tw_edit_scenarios(problem); scenario < scenarios;
         scenario++) {
        double distance = tw_edit_scenario_distance(problem, scenario);
        const double chance = tw_edit_chance_beyond(problem, distance, k);
        if (chance == 0)
            continue;
        pass_cost second = predict_pass(gpu, problem, setting, distance);
        double other =
            second.latency_bound ? INFINITY : predict_pass(gpu, problem, &wider, distance).seconds;
        seconds += chance * TW_MIN(second.seconds, other) / scenarios;
    }
    return (tw_cost){seconds, first.latency_bound ? "latency" : "issue rate", 0};
}

double tw_edit_plan_pass(const tw_gpu_model *gpu, const tw_variant *variant,
                         const tw_edit_problem *problem, double k, tw_setting *setting) {
    double best = INFINITY;
    tw_setting candidate = tw_first_setting(variant);
    do {
        if (candidate.values[TW_EDIT_ENDS] != setting->values[TW_EDIT_ENDS] ||
            candidate.values[TW_EDIT_BAND] != setting->values[TW_EDIT_BAND])
            continue;
        double seconds = predict_pass(gpu, problem, &candidate, k).seconds;
        if (seconds < best) {
            best = seconds;
            *setting = candidate;
        }
    } while (tw_next_setting(variant, &candidate));
    return best;
}

double tw_edit_share_to_try(const tw_gpu_model *gpu, const tw_plan *plan,
                            const tw_edit_problem *problem, double room, double tried) {
    if (tw_edit_takes_one_pass(problem->job))
        return 1;
    double least = tw_edit_mean_floor(problem);
    tw_setting setting = plan->setting;
    double share = 1;
    double seconds = tw_edit_plan_pass(gpu, plan->variant, problem, least + room, &setting);
    while (share * room / 4 > 2 * tried) {
        double narrower =
            tw_edit_plan_pass(gpu, plan->variant, problem, least + share * room / 4, &setting);
        if (narrower > seconds / 3)
            break;
        seconds = narrower;
        share /= 4;
    }
    return share;
}
