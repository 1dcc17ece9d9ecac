/* The launches of the GPU's variants, and what they cost. */
#include "cuda/gpu.h"
#include "pairs/gpu/arguments.h"
#include "pairs/variants.h"
#include "pairs/workload.h"
#include "scan/variants.h"
#include "tune/planner.h"

extern const tw_gpu_image tw_image_pairs_shares, tw_image_pairs_rings, tw_image_pairs_lookup;

enum { SHARES, EDGES };

static int lookup_shared_bytes(const tw_window *window, bool weighted) {
    return TW_ENTRIES * (int)sizeof(int32_t) +
           TW_PAIRS_WARPS * ((int)sizeof(tw_lookup_home) +
                             tw_bin_words(window, weighted) * (int)sizeof(unsigned));
}

typedef struct {
    double passes;
    double instructions; /* in all, counted by the warp */
    double for_a_ticket; /* beside those */
    double slowest;      /* the cycles of a pass's slowest ticket */
} counting;

static tw_cost cost_of(const tw_gpu_model *gpu, const tw_pairs_job *job, counting work,
                       const tw_setting *setting) {
    const double schedulers = gpu->multiprocessors * gpu->schedulers;
    const double warps = gpu->multiprocessors * TW_PAIRS_BLOCKS * TW_PAIRS_WARPS;
    const double shares = setting->values[SHARES];
    const double instructions =
        work.instructions + work.passes * warps * shares * work.for_a_ticket;
    /* The warps end up to a ticket apart, and more where the estimates of work were low. */
    const double issuing = instructions / schedulers / gpu->hertz * (1 + TW_FIT(0.467) / shares);
    const double waiting = (work.slowest + TW_FIT(2820.0) * TW_MIN(job->patches, 200)) / gpu->hertz;
    const double ledger = (double)tw_ledger_size(&job->ledger) * sizeof(tw_total);
    const double launching = (TW_FIT(7.35) * work.passes + TW_FIT(0.375)) * gpu->launch_seconds +
                             tw_copy_cost(gpu, ledger, 0).seconds;
    const char *bound = launching > TW_MAX(issuing, waiting) ? "launch"
                        : issuing > waiting                  ? "issue rate"
                                                             : "latency";
    return (tw_cost){tw_half_overlapped(waiting, issuing) + launching, bound, 0};
}

tw_cost tw_pairs_predict_gpu_rings(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    (void)isa;
    const tw_pairs_job *job = problem;
    const double tests =
        job->workload.tests / TW_WARP * (job->weighted ? TW_FIT(16.8) : TW_FIT(12.6));
    const double others = (double)tw_second_side(job)->catalogue.count;
    const counting work = {1, tests + tw_walks(job) * TW_FIT(1400.0),
                           TW_FIT(2200.0) + TW_FIT(18.8) * job->edge_count,
                           TW_FIT(5840.0) + TW_FIT(379.0) * job->edge_count +
                               TW_FIT(104000.0) * others / (others + TW_FIT(5040.0))};
    return cost_of(&machine->gpu, job, work, setting);
}

tw_cost tw_pairs_predict_gpu_lookup(const tw_machine *machine, tw_isa isa, const void *problem,
                                    const tw_setting *setting) {
    (void)isa;
    const tw_pairs_job *job = problem;
    const tw_window widest = {.span.to = TW_MIN(setting->values[EDGES], job->edge_count)};
    if (lookup_shared_bytes(&widest, job->weighted) > machine->gpu.shared_bytes)
        return (tw_cost){INFINITY, "shared memory", 0};
    const double windows = tw_count_windows(job, setting->values[EDGES]);
    /* Lanes that add weights to one bin take turns, and the fewer bins the more of them do. */
    const double bins = 1 + job->workload.tests / (job->workload.touched + 1);
    const double pair = job->weighted ? 150 + TW_FIT(443.0) / bins : TW_FIT(20.4);
    /* A window that is narrow beside the cells leaves a few of them to float64. */
    const double homes = tw_home_count(job) * windows * TW_FIT(39600.0);
    /* The slowest ticket is a wide cell, whose pairs with its patch are left to float64. */
    const double in_patch = (double)tw_second_side(job)->catalogue.count / TW_MAX(job->patches, 1);
    const double slowest = TW_FIT(32600.0) + (job->same ? TW_FIT(51.0) : TW_FIT(55.4)) *
                                                 (1 + TW_FIT(2.74) * job->weighted) *
                                                 TW_MIN(in_patch, TW_FIT(18100.0));
    const counting work = {windows, tw_lookups(job, windows) / TW_WARP * pair + homes,
                           TW_FIT(2420.0), slowest};
    return cost_of(&machine->gpu, job, work, setting);
}

/* Enough to keep every warp busy to the end, and for a cancelled call to stop soon. */
static uint32_t tickets_for(const tw_context *context, const tw_plan *plan) {
    const double longest_ticket = 0.02;
    const double warps =
        tw_gpu_describe(context)->multiprocessors * TW_PAIRS_BLOCKS * TW_PAIRS_WARPS;
    const double shares = fmax(plan->setting.values[SHARES], plan->cost.seconds / longest_ticket);
    return (uint32_t)fmin(warps * shares, TW_MAX_TICKETS);
}

static tw_status begin(tw_context *context, const tw_pairs_job *job, const tw_plan *plan,
                       tw_pairs_arguments *arguments) {
    *arguments = (tw_pairs_arguments){tw_pass_of(job), .tickets = tickets_for(context, plan)};
    tw_pass *pass = &arguments->pass;
    const size_t edge_bytes = (size_t)job->edge_count * sizeof(double);
    const size_t ledger_bytes = (size_t)tw_ledger_size(&job->ledger) * sizeof(tw_total);
    TW_TRY(tw_gpu_scratch(context, edge_bytes, &pass->edges));
    TW_TRY(tw_gpu_scratch(context, ledger_bytes, &pass->ledger.totals));
    TW_TRY(tw_gpu_scratch(context, ((size_t)pass->homes.starts[TW_BUNCHES] + 1) * sizeof(uint64_t),
                          &arguments->line));
    TW_TRY(job->continues
               ? tw_gpu_copy_in(context, pass->ledger.totals, job->ledger.totals, ledger_bytes)
               : tw_gpu_zero(context, pass->ledger.totals, ledger_bytes));
    return tw_gpu_copy_in(context, (void *)pass->edges, job->edges, edge_bytes);
}

/* The pass is `share` of the call's progress. */
static tw_status run_pass(tw_context *context, const tw_gpu_kernel *kernel,
                          tw_pairs_arguments *arguments, double share) {
    const tw_gpu_kernel estimate = {&tw_image_pairs_shares, "estimate", 2 * TW_WARP, 0};
    const tw_scan_job scan = {.input = arguments->line,
                              .output = arguments->line,
                              .count = arguments->pass.homes.starts[TW_BUNCHES] + 1,
                              .type = TW_UINT64,
                              .exclusive = true};
    const int steps = tw_step_count(context);
    TW_TRY(tw_gpu_launch(context, &estimate, TW_CEIL_DIV(scan.count, estimate.threads), arguments));
    TW_TRY(tw_run_inner(context, &tw_scan_operation, &scan, TW_DEVICE_CUDA));
    tw_forget_steps(context, steps);
    tw_progress_next_span(&context->progress, share);
    return tw_gpu_run_queue(context, kernel, 0, arguments->tickets, arguments, &arguments->queue);
}

static tw_status finish(tw_context *context, const tw_pairs_job *job, const tw_pass *pass) {
    return tw_gpu_copy_out(context, job->ledger.totals, pass->ledger.totals,
                           (size_t)tw_ledger_size(&job->ledger) * sizeof(tw_total));
}

tw_status tw_pairs_run_gpu_rings(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_pairs_job *job = problem;
    const tw_gpu_kernel kernel = {&tw_image_pairs_rings, job->weighted ? "weighted" : "plain",
                                  TW_PAIRS_THREADS, 0};
    tw_pairs_arguments arguments;
    TW_TRY(begin(context, job, plan, &arguments));
    TW_TRY(run_pass(context, &kernel, &arguments, tw_progress_reclaim_span(&context->progress)));
    return finish(context, job, &arguments.pass);
}

tw_status tw_pairs_run_gpu_lookup(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_pairs_job *job = problem;
    const double width = tw_progress_reclaim_span(&context->progress);
    tw_pairs_arguments arguments;
    tw_window *window = &arguments.window;
    int32_t table[TW_ENTRIES];
    int32_t *sent;
    TW_TRY(begin(context, job, plan, &arguments));
    TW_TRY(tw_gpu_scratch(context, sizeof table, &sent));
    for (tw_span rest = arguments.pass.span; rest.from < rest.to; rest.from = window->span.to) {
        *window = tw_next_window(job->edges, rest, plan->setting.values[EDGES]);
        tw_fill_table(window, job->edges, table);
        TW_TRY(tw_gpu_copy_in(context, sent, table, (size_t)window->entries * sizeof *table));
        window->table = sent;
        arguments.pass.span = window->span;
        const tw_gpu_kernel kernel = {&tw_image_pairs_lookup, job->weighted ? "weighted" : "plain",
                                      TW_PAIRS_THREADS, lookup_shared_bytes(window, job->weighted)};
        TW_TRY(run_pass(context, &kernel, &arguments,
                        width * (window->span.to - rest.from) / job->edge_count));
        tw_progress_report(&context->progress, 1);
    }
    return finish(context, job, &arguments.pass);
}
