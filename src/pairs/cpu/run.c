/* The CPU's variants, and what they cost. Threads take a few homes at a time, so a crowded part of
 * the sky holds none of them up. */
#include "pairs/cpu/kernels.h"
#include "pairs/variants.h"
#include "pairs/workload.h"

/* Threads add to totals that they may share, and homes differ in their work. */
static tw_cost share(const tw_cpu_model *cpu, const tw_pairs_job *job, double cycles, double setup,
                     double loops) {
    const double seconds = cycles / cpu->hertz;
    const double homes = tw_home_count(job);
    const double adding = TW_FIT(22.5) * homes * job->edge_count / cpu->hertz;
    tw_cost cost = tw_share_work(cpu, (tw_work){seconds, TW_FIT(0.95) * seconds + adding,
                                                TW_FIT(0.15) * seconds / homes, homes, loops});
    cost.seconds += setup / cpu->hertz;
    return cost;
}

tw_cost tw_pairs_predict_cpu_rings(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    (void)setting;
    const tw_pairs_job *job = problem;
    const double homes = tw_home_count(job);
    const double pace = tw_by_isa(isa, 3, 3, 2) / machine->cpu.issue_rate[isa];
    const double point = tw_by_isa(isa, TW_FIT(69.6), TW_FIT(19.1), TW_FIT(11.0)) +
                         job->weighted * tw_by_isa(isa, TW_FIT(13.0), TW_FIT(8.25), TW_FIT(4.81));
    const double total =
        job->workload.tests / TW_FAN * point * pace * (job->same ? 1 : TW_FIT(0.872)) +
        homes * pace * (job->same ? TW_FIT(522.0) : TW_FIT(202.0)) *
            log2(2 + (double)tw_second_side(job)->catalogue.count / TW_FAN) +
        tw_walks(job) *
            (tw_by_isa(isa, TW_FIT(1050.0), TW_FIT(501.0), TW_FIT(305.0)) +
             job->weighted * TW_FIT(110.0)) *
            pace +
        homes * (TW_FIT(191.0) + TW_FIT(130.0) * job->weighted +
                 TW_FIT(46.8) * TW_MIN(job->patches, 200));
    return share(&machine->cpu, job, total, TW_FIT(496.0), TW_FIT(0.993));
}

tw_status tw_pairs_run_cpu_rings(tw_context *context, const void *problem, const tw_plan *plan) {
#define RINGS(name, isa) [isa] = tw_pairs_rings_##name,
    static tw_loop_body *const kernels[TW_ISA_COUNT] = {TW_FOR_EACH_ISA(RINGS)};
    const tw_pairs_job *job = problem;
    const tw_cpu_pass work = {.pass = tw_pass_of(job), .weighted = job->weighted};
    const tw_loop loop = tw_planned_loop(plan, work.pass.homes.starts[TW_BUNCHES],
                                         kernels[plan->variant->isa], &work);
    return tw_parallel_for(context, &loop);
}

tw_cost tw_pairs_predict_cpu_lookup(const tw_machine *machine, tw_isa isa, const void *problem,
                                    const tw_setting *setting) {
    (void)setting;
    const tw_pairs_job *job = problem;
    const double homes = tw_home_count(job);
    const double windows = tw_count_windows(job, TW_CPU_WINDOW);
    const double pair =
        tw_by_isa(isa, TW_FIT(4.16), TW_FIT(3.2), TW_FIT(2.61)) + TW_FIT(3.88) * job->weighted;
    /* A window that is narrow beside the cells leaves a few of them to float64. */
    const double others = (double)tw_second_side(job)->catalogue.count;
    const double home = tw_by_isa(isa, TW_FIT(10700.0), TW_FIT(7830.0), TW_FIT(2840.0)) * others /
                            (others + TW_FIT(70.1)) +
                        TW_FIT(3580.0);
    const double total =
        tw_lookups(job, windows) * pair + homes * (windows * home + TW_FIT(32.0) * job->edge_count);
    return share(&machine->cpu, job, total, TW_FIT(8680.0) * windows, TW_FIT(1.84) * windows);
}

tw_status tw_pairs_run_cpu_lookup(tw_context *context, const void *problem, const tw_plan *plan) {
#define LOOKUP(name, isa) [isa] = tw_pairs_lookup_##name,
    static tw_loop_body *const kernels[TW_ISA_COUNT] = {TW_FOR_EACH_ISA(LOOKUP)};
    const tw_pairs_job *job = problem;
    tw_cpu_pass work = {.pass = tw_pass_of(job), .weighted = job->weighted};
    tw_loop loop = tw_planned_loop(plan, work.pass.homes.starts[TW_BUNCHES],
                                   kernels[plan->variant->isa], &work);
    loop.scratch_bytes = sizeof(tw_cpu_bins);
    const double width = tw_progress_reclaim_span(&context->progress);
    int32_t table[TW_ENTRIES];
    for (tw_span rest = work.pass.span; rest.from < rest.to; rest.from = work.window.span.to) {
        work.window = tw_next_window(job->edges, rest, TW_CPU_WINDOW);
        tw_fill_table(&work.window, job->edges, table);
        work.window.table = table;
        work.pass.span = work.window.span;
        tw_progress_next_span(&context->progress,
                              width * (work.pass.span.to - rest.from) / job->edge_count);
        TW_TRY(tw_parallel_for(context, &loop));
    }
    return TW_OK;
}

tw_cost tw_pairs_predict_cpu_chords(const tw_machine *machine, tw_isa isa, const void *problem,
                                    const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_pairs_job *job = problem;
    const tw_cpu_model *cpu = &machine->cpu;
    const double homes = tw_home_count(job);
    const double bytes = job->edge_count * (16.0 + (double)sizeof(tw_total) * (1 + job->patches));
    const double adding = TW_FIT(10.0) * (1 + 1.5 * job->weighted) * (1 + (job->patches > 0));
    const double pair = TW_FIT(14.0) + adding + TW_FIT(40.0) * tw_missing(bytes, cpu->cache_bytes);
    const double home = TW_FIT(1500.0) * log2(2 + job->edge_count);
    const double seconds = (job->workload.touched * pair + homes * home) / cpu->hertz;
    /* Threads that share a copy of the ledger take its lines from each other. */
    const double crowding = job->workload.touched * TW_FIT(60.0) / cpu->hertz;
    tw_cost cost = tw_share_work(cpu, (tw_work){seconds, seconds + crowding, 0, homes, 1});
    cost.seconds += (TW_FIT(8000.0) + TW_FIT(20.0) * job->edge_count) / cpu->hertz;
    return cost;
}
