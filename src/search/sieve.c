/* The sieve variants. The host finds where a pattern's seeds occur, and the device checks only
 * there. That gives all its hits within its reach. A pattern whose bound is still beyond that, or
 * whose seeds are too common to help, goes on to the best other variant. */
#include <math.h>

#include "search/seeds.h"
#include "search/statistics.h"
#include "search/variants.h"
#include "search/windows.h"
#include "sort/variants.h"

enum { MOST_LEADS = 1 << 23, MOST_SEEDS = 1 << 26 };
_Static_assert(2 * TW_SEARCH_MOST_QUERIES <= 1 << (64 - TW_SEARCH_LEAD_SHIFT),
               "a lead holds a pattern");

static const double step_cycles = 20; /* through the table of seeds */

static double window_columns(const tw_search_problem *problem, double reach) {
    return problem->rows + (problem->job->sink.mode == TW_EDIT_INFIX ? 3 * reach : 0);
}

static tw_cost predict_scan(const tw_machine *machine, const tw_search_problem *problem,
                            double steps) {
    const double total = (double)problem->job->targets.total;
    const double cycles = TW_FIT(4.81) * total +
                          TW_FIT(1.13) * (double)problem->job->targets.count +
                          TW_FIT(0.0336) * step_cycles * steps;
    return tw_share_among_threads(&machine->cpu, cycles / machine->cpu.hertz, total / 16384);
}

/* Neighbouring leads share a window, so that no end is in two. */
static tw_status check_leads(const tw_search_seeding *seeding, int64_t count) {
    tw_search_job *job = seeding->problem->job;
    const bool infix = job->sink.mode == TW_EDIT_INFIX;
    const uint64_t *leads = seeding->leads.keys;
    tw_search_checker checker;
    TW_TRY(tw_search_open_checker(job, (double)count, false, &checker));
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        const uint64_t p = leads[first] >> TW_SEARCH_LEAD_SHIFT;
        const int32_t reach = seeding->reaches[p];
        if (reach < 0)
            continue;
        const tw_search_pattern *pattern = &seeding->problem->patterns[p];
        const int64_t place = (int64_t)(leads[first] - (p << TW_SEARCH_LEAD_SHIFT));
        const int64_t target = tw_search_target_at(job, 2 * place, 0);
        const int64_t n = tw_side_length(&job->targets, target);
        const uint64_t origin =
            leads[first] - (uint64_t)(place - tw_search_lead_place(job, target));
        const uint64_t gap = (uint64_t)pattern->m + 3 * (uint64_t)reach;
        while (end < count && leads[end] <= origin + (uint64_t)(infix ? n : 0) &&
               leads[end] - leads[end - 1] <= gap)
            end++;
        const int64_t low = infix ? TW_MAX((int64_t)(leads[first] - origin) - reach, 0) : 0;
        const int64_t high = infix ? TW_MIN((int64_t)(leads[end - 1] - origin) + reach, n) : n;
        TW_TRY(
            tw_search_add_window(&checker, (tw_search_window){pattern, (int32_t)target,
                                                              (int32_t)low, (int32_t)high, reach}));
    }
    return tw_search_check(&checker);
}

/* Sieves the patterns, and raises their floors past what it has covered. */
static tw_status sieve(const tw_search_problem *problem, const tw_plan *plan) {
    tw_search_job *job = problem->job;
    tw_workshop *workshop = job->corpus.workshop;
    const tw_machine machine = tw_machine_of(job->context);
    const double patterns = (double)problem->count;
    const double unsieved = tw_search_plan_unsieved(problem, workshop->device).cost.seconds;
    const double reach = fmin(problem->bound, problem->rows / plan->setting.values[0]);
    const double each = tw_search_predict_windows(&machine, problem, workshop->device, 1e5,
                                                  window_columns(problem, reach), reach)
                            .seconds /
                        1e5;
    unsigned long long count = 0;
    /* Seeds are too common once following them costs what the sieve could save. */
    tw_search_seeding seeding = {.problem = problem,
                                 .seed_length = plan->setting.values[0],
                                 .leads = {NULL, &count, MOST_LEADS}};
    seeding.threads = plan->cost.threads
                          ? plan->cost.threads
                          : predict_scan(&machine, problem, patterns * reach).threads;
    seeding.most_each =
        (uint32_t)(fmin(unsieved / each, 4.0 * MOST_LEADS) / patterns + 4 * reach + 16);
    seeding.most_steps = 1e5 + 0.5 * unsieved * machine.cpu.hertz * seeding.threads / step_cycles;
    TW_TRY(
        tw_take_host(workshop, (size_t)problem->count * sizeof *seeding.reaches, &seeding.reaches));
    TW_TRY(tw_take_host(workshop, MOST_LEADS * sizeof(uint64_t), &seeding.leads.keys));
    for (int64_t p = 0; p < problem->count; p++) {
        const int32_t bound = tw_search_bound(&job->sink, &problem->patterns[p]);
        const int32_t most = tw_search_reach(job, problem->patterns[p].m, seeding.seed_length);
        seeding.reaches[p] =
            most < bound && !tw_search_is_ranked(&job->sink) ? -1 : TW_MIN(most, bound);
    }
    const double span = tw_progress_reclaim_span(&job->context->progress);
    tw_progress_next_span(&job->context->progress, span / 2);
    TW_TRY(tw_search_find_leads(&seeding));
    if (count > MOST_LEADS && (double)seeding.steps <= seeding.most_steps) {
        count = 0; /* with so few leads each, they all fit */
        seeding.most_each = (uint32_t)(MOST_LEADS / 2 / problem->count);
        TW_TRY(tw_search_find_leads(&seeding));
    }
    if (count > MOST_LEADS)
        return TW_OK;
    const tw_sort_job sort = {.keys = seeding.leads.keys,
                              .sorted = seeding.leads.keys,
                              .count = (int64_t)count,
                              .type = TW_UINT64};
    if (count)
        TW_TRY(tw_run_inner(job->context, &tw_sort_operation, &sort, TW_DEVICE_CPU));
    tw_progress_next_span(&job->context->progress, span / 2);
    TW_TRY(check_leads(&seeding, sort.count));
    for (int64_t p = 0; p < problem->count; p++)
        problem->patterns[p].floor = seeding.reaches[p] + 1;
    return TW_OK;
}

tw_status tw_search_run_sieve(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_search_problem *problem = untyped;
    tw_search_job *job = problem->job;
    tw_workshop *workshop = job->corpus.workshop;
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    const int steps = tw_step_count(context);
    const double span = tw_progress_reclaim_span(&context->progress);
    tw_progress_next_span(&context->progress, 0.2 * span);
    TW_TRY(sieve(problem, plan));
    tw_release_since(workshop, mark);

    tw_search_problem rest = {.job = job};
    TW_TRY(tw_take_host(workshop, (size_t)problem->count * sizeof *rest.patterns, &rest.patterns));
    for (const tw_search_pattern *pattern = problem->patterns;
         pattern < problem->patterns + problem->count; pattern++) {
        const int32_t bound = tw_search_bound(&job->sink, pattern);
        if (bound >= pattern->floor) {
            rest.patterns[rest.count] = *pattern;
            tw_search_count_patterns(&rest, 1, pattern->m, bound);
        }
    }
    tw_progress_next_span(&context->progress, 0.8 * span);
    if (rest.count) {
        const tw_plan other = tw_search_plan_unsieved(&rest, workshop->device);
        TW_TRY(other.variant->run(context, &rest, &other));
    }
    tw_release_since(workshop, mark);
    tw_forget_steps(context, steps);
    return TW_OK;
}

/* That a seed lies at some place. Texts that agree in a run go on doing so as often as DNA does. */
static double seed_chance(const tw_search_job *job, int length) {
    const double further = TW_CLAMP(cbrt(job->run_collision / job->collision), 0.25, 1);
    return job->run_collision * pow(further, length - TW_SEARCH_RUN);
}

/* The share of the patterns that a reach does not finish. A nearest hit is often within 5%, and
 * sometimes not there. Further ones are seldom close, unless they are its neighbouring ends. */
static double share_left(const tw_search_problem *problem, int length, double reach) {
    const tw_search_sink *sink = &problem->job->sink;
    if (!tw_search_is_ranked(sink)) { /* the lengths are taken to be even around their mean */
        const double half = problem->max_rows - problem->rows + 0.5;
        const double needed = (problem->bound + 1) * (length + problem->job->corpus.host.swaps) -
                              problem->job->corpus.host.swaps;
        return TW_CLAMP(0.5 + (needed - 0.5 - problem->rows) / (2 * half), 0, 1);
    }
    if (reach + 0.5 > problem->bound)
        return 0;
    const double wanted = sink->best ? 1 : (double)sink->top;
    const bool by_ends = tw_search_lists_ends(sink);
    const double spare = fmax(reach - (by_ends ? floor(wanted / 2) : 0), 0);
    const double closeness = spare / (TW_FIT(0.0402) * problem->rows + TW_FIT(1.55));
    const double found = problem->job->related * (1 - exp(-closeness * closeness));
    return 1 - found / (by_ends ? 1 : wanted);
}

/* For the share of the patterns that is left, if any is. */
static double rest_seconds(const tw_machine *machine, const tw_search_problem *problem,
                           tw_device device, double left) {
    const bool on_cpu = device == TW_DEVICE_CPU;
    const tw_isa isa = problem->job->context->isa;
    const double expected = left * (double)problem->count;
    tw_search_problem rest = *problem;
    rest.count = (int64_t)ceil(expected);
    double seconds =
        (on_cpu ? tw_search_predict_sweep : tw_search_predict_cuda_sweep)(machine, isa, &rest, NULL)
            .seconds;
    if (seconds == INFINITY)
        seconds = (on_cpu ? tw_search_predict_pairs : tw_search_predict_cuda_pairs)(machine, isa,
                                                                                    &rest, NULL)
                      .seconds;
    return seconds * expected / (double)rest.count;
}

static tw_cost predict(const tw_machine *machine, const tw_search_problem *problem,
                       const tw_setting *setting, tw_device device) {
    const tw_search_job *job = problem->job;
    const int length = setting->values[0];
    const double patterns = (double)problem->count;
    if (job->matrix || job->corpus.host.iupac || job->targets.total >> (TW_SEARCH_LEAD_SHIFT - 1))
        return TW_UNSUITED;
    if (fmin(patterns, 2 * TW_SEARCH_MOST_QUERIES) *
            fmin(problem->rows / length, problem->bound + 1) >
        MOST_SEEDS)
        return (tw_cost){INFINITY, "", 0};
    const double reach =
        fmin(tw_search_reach(job, (int32_t)lround(problem->rows), length), problem->bound);
    const double left = share_left(problem, length, reach);
    const tw_machine planning = tw_planning_anew(machine);
    const double opening = TW_FIT(37500.0) / machine->cpu.hertz;
    if (reach < 0 || (left == 1 && !tw_search_is_ranked(&job->sink))) /* no pattern is sieved */
        return (tw_cost){opening + rest_seconds(&planning, problem, device, 1), "issue rate",
                         device == TW_DEVICE_CPU};
    const double seeds = patterns * (reach + 1);
    const double by_chance = seeds * (double)job->targets.total * seed_chance(job, length);
    const bool has_choice = problem->rows >= (reach + 3) * length;
    const double by_habit =
        has_choice ? 0
                   : seeds * (double)job->targets.count * job->common_start * pow(0.6, length - 6);
    const double in_place =
        job->sink.mode == TW_EDIT_INFIX
            ? 1
            : fmin((reach + 1) / (problem->rows + 1), 1) * tw_search_length_share(problem);
    const double leads =
        by_chance * in_place + by_habit * tw_search_length_share(problem) + patterns;
    tw_cost cost = predict_scan(machine, problem, seeds + by_chance + by_habit);
    const double seeding =
        seeds * (1 + TW_FIT(1.76) * has_choice) * (TW_FIT(38.7) + TW_FIT(1.34) * length);
    cost.seconds +=
        opening + (TW_FIT(331.0) + seeding + TW_FIT(118.0) * leads) / machine->cpu.hertz;
    cost.seconds += tw_search_predict_windows(&planning, problem, device, leads,
                                              window_columns(problem, reach), reach)
                        .seconds;
    if (left > 0)
        cost.seconds += rest_seconds(&planning, problem, device, left);
    cost.threads *= device == TW_DEVICE_CPU;
    return cost;
}

tw_cost tw_search_predict_sieve(const tw_machine *machine, tw_isa isa, const void *problem,
                                const tw_setting *setting) {
    (void)isa;
    return predict(machine, problem, setting, TW_DEVICE_CPU);
}

tw_cost tw_search_predict_cuda_sieve(const tw_machine *machine, tw_isa isa, const void *problem,
                                     const tw_setting *setting) {
    (void)isa;
    return predict(machine, problem, setting, TW_DEVICE_CUDA);
}
