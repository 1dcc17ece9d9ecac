/* The CPU's variants, and what they cost. Threads take a few homes at a time, so a crowded part of
 * the sky holds none of them up. */
#include "pairs/cpu/kernels.h"
#include "pairs/variants.h"
#include "pairs/workload.h"

tw_cost tw_pairs_predict_cpu_rings(const tw_machine *machine, tw_isa isa, const void *problem,
                                   const tw_setting *setting) {
    (void)setting;
    static const struct {
        double point, walk;
    } cycles[TW_ISA_COUNT] = {
        [TW_ISA_PORTABLE] = {85, 1800}, [TW_ISA_AVX2] = {20, 500}, [TW_ISA_AVX512] = {13, 400}};
    const tw_pairs_job *job = problem;
    const double homes = tw_home_count(job);
    const double total = job->workload.tests / TW_FAN * (cycles[isa].point + 6 * job->weighted) +
                         tw_walks(job) * cycles[isa].walk +
                         homes * (300 + 700 * job->weighted + 20.0 * TW_MIN(job->patches, 200));
    return tw_share_among_threads(&machine->cpu, total / machine->cpu.hertz, homes);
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
    const int windows = tw_count_windows(job, TW_CPU_WINDOW);
    const double pair = 2.5 + 18.0 / tw_isa_lanes(isa) + 4 * job->weighted;
    /* A window that is narrow beside the cells leaves a few of them to float64. */
    const double total = tw_lookups(job, windows) * pair + homes * windows * 40000;
    return tw_share_among_threads(&machine->cpu, total / machine->cpu.hertz, homes);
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
