/* The pairs variants: edit distance takes every pair that the lengths allow, with its bands and its
 * kernels for long strings. A long target is cut into windows, so that all of the device has work.
 */
#include <math.h>

#include "search/variants.h"
#include "search/windows.h"

/* The ends that a window owns. */
static double window_length(const tw_machine *machine, const tw_search_problem *problem,
                            tw_device device) {
    const tw_edit_side *targets = &problem->job->targets;
    if (!tw_search_lists_ends(&problem->job->sink))
        return targets->longest + 1;
    const double lanes = device == TW_DEVICE_CUDA ? 32.0 * machine->gpu.multiprocessors
                                                  : 32.0 * machine->cpu.threads;
    const double lead = (double)problem->max_rows + problem->max_bound;
    const double even_share = (double)targets->total * (double)problem->count / lanes;
    return fmin(fmax(fmin(even_share, 32 * lead), 4 * lead + 256), targets->longest + 1);
}

static tw_status add_pair(tw_search_checker *checker, const tw_search_pattern *pattern,
                          int32_t target, int64_t length) {
    const tw_search_sink *sink = &checker->job->sink;
    const int32_t n = tw_side_length(&checker->job->targets, target);
    const bool hopeless = tw_edit_floor(sink->mode, pattern->m, n) > tw_search_bound(sink, pattern);
    if (!sink->matrix && (hopeless || !tw_search_meets_target(sink, pattern, target)))
        return TW_OK;
    for (int64_t first = 0; first <= n && !tw_search_overflows(&sink->hits); first += length)
        TW_TRY(tw_search_add_window(
            checker, (tw_search_window){pattern, target, (int32_t)first,
                                        (int32_t)TW_MIN(first + length - 1, n), TW_MAX_LENGTH}));
    return TW_OK;
}

tw_status tw_search_run_pairs(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_search_problem *problem = untyped;
    tw_search_job *job = problem->job;
    const tw_search_sink *sink = &job->sink;
    const tw_machine machine = tw_machine_of(context);
    const int64_t length = (int64_t)window_length(&machine, problem, plan->variant->device);
    const int64_t targets = job->targets.count;
    const int64_t cuts = length > job->targets.longest ? 0 : job->targets.total / length;
    const tw_workshop_mark mark = tw_mark_workshop(job->corpus.workshop);
    tw_search_checker checker;
    TW_TRY(tw_search_open_checker(
        job, (double)problem->count * (double)(targets + cuts) * tw_search_length_share(problem),
        tw_search_lists_ends(sink) && tw_search_is_ranked(sink), &checker));
    /* A matrix is written by rows. Hits go by targets, so that every bound falls early. */
    const int64_t inner_count = sink->matrix ? targets : problem->count;
    const int64_t outer_count = sink->matrix ? problem->count : targets;
    for (int64_t outer = 0; outer < outer_count && !tw_search_overflows(&sink->hits); outer++)
        for (int64_t inner = 0; inner < inner_count; inner++)
            TW_TRY(add_pair(&checker, &problem->patterns[sink->matrix ? outer : inner],
                            (int32_t)(sink->matrix ? inner : outer), length));
    TW_TRY(tw_search_check(&checker));
    tw_release_since(job->corpus.workshop, mark);
    return TW_OK;
}

static tw_cost predict(const tw_machine *machine, const tw_search_problem *problem,
                       tw_device device) {
    const tw_search_job *job = problem->job;
    const double bound = tw_search_working_bound(problem);
    const double pairs = (double)problem->count * (double)job->targets.count;
    const double mean = (double)job->targets.total / (double)job->targets.count;
    const double cuts = ceil((mean + 1) / window_length(machine, problem, device));
    double columns = mean / cuts + (cuts > 1 ? problem->rows + bound : 0);
    if (job->sink.mode == TW_EDIT_PREFIX)
        columns = fmin(columns, problem->rows + bound);
    const double met = pairs * (job->matrix ? 1 : tw_search_length_share(problem));
    const tw_machine planning = tw_planning_anew(machine);
    tw_cost cost =
        tw_search_predict_windows(&planning, problem, device, met * cuts, columns, bound);
    /* The windows with the best ends are run again. */
    if (tw_search_lists_ends(&job->sink) && tw_search_is_ranked(&job->sink))
        cost.seconds *= 1 + TW_FIT(1.13) / (1 + TW_FIT(0.115) * cuts);
    cost.seconds +=
        (TW_FIT(8.91) * pairs + (job->matrix ? TW_FIT(3.97) * pairs : 0)) / machine->cpu.hertz;
    return cost;
}

tw_cost tw_search_predict_pairs(const tw_machine *machine, tw_isa isa, const void *problem,
                                const tw_setting *setting) {
    (void)isa, (void)setting;
    return predict(machine, problem, TW_DEVICE_CPU);
}

tw_cost tw_search_predict_cuda_pairs(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa, (void)setting;
    return predict(machine, problem, TW_DEVICE_CUDA);
}
