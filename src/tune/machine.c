#include "tune/machine.h"

#include <math.h>

#include "tune/planner.h"

tw_machine tw_machine_of(const tw_context *context) {
    tw_machine machine = context->planner->tuning.machine;
    machine.cpu.threads = context->threads;
    machine.cpu.threads_idle = context->planner->rested && context->team <= 1;
    return machine;
}

static double each_thread_seconds(const tw_cpu_model *cpu) {
    return cpu->threads_idle ? cpu->thread_start_seconds : TW_FIT(1.5) * cpu->thread_seconds;
}

double tw_team_seconds(const tw_cpu_model *cpu, double threads) {
    return threads > 1 ? TW_FIT(8.0) * cpu->thread_seconds + each_thread_seconds(cpu) * threads : 0;
}

tw_cost tw_share_among_threads(const tw_cpu_model *cpu, double seconds, double pieces) {
    const tw_cost alone = {seconds, "issue rate", 1};
    const double each = each_thread_seconds(cpu);
    if (pieces < 2 || cpu->threads == 1 || (seconds < 4 * each && !cpu->uses_all))
        return alone;
    /* seconds / t + each * t is least at the square root of their ratio. */
    const double useful = cpu->uses_all ? cpu->threads : sqrt(seconds / each);
    const int threads = (int)TW_MIN(TW_MIN(useful, pieces), cpu->threads);
    const double busiest = seconds * ceil(pieces / threads) / pieces / tw_thread_pace(cpu, threads);
    const double waking = tw_team_seconds(cpu, threads);
    if (busiest + waking >= seconds && !cpu->uses_all)
        return alone;
    return (tw_cost){busiest + waking, waking > busiest ? "launch" : "issue rate", threads};
}

int tw_loop_threads(tw_context *context, double cycles) {
    const tw_cpu_model cpu = tw_machine_of(context).cpu;
    return tw_team_size(context, tw_share_among_threads(&cpu, cycles / cpu.hertz, cycles).threads);
}

int tw_resident_warps(const tw_gpu_model *gpu, const tw_gpu_usage *usage) {
    const int most = 8; /* what every supported GPU holds; more hide nothing further */
    const int granule = 8;
    tw_gpu_usage nearest = {0, usage ? usage->registers : granule};
    for (; usage && usage->capability; usage++)
        if (usage->capability <= gpu->capability && usage->capability > nearest.capability)
            nearest = *usage;
    const int registers = TW_CEIL_DIV(nearest.registers, granule) * granule;
    const int fitting = gpu->registers / (gpu->schedulers * TW_WARP * registers);
    return TW_CLAMP(fitting, 1, most);
}

double tw_shared_cycles(const tw_gpu_model *gpu, double instructions, double alone, double warps) {
    /* Other warps issue while this one waits, so the larger term decides. Near the crossing some
     * waits coincide, which the fourth-power mean allows for. */
    double busy = warps * instructions * gpu->issue_cycles;
    if (warps <= 1)
        return TW_MAX(alone, busy);
    return sqrt(sqrt(alone * alone * alone * alone + busy * busy * busy * busy));
}

tw_cost tw_copy_cost(const tw_gpu_model *gpu, double bytes, int copies) {
    const double unstaged = TW_MIN(bytes, TW_SMALLEST_STAGED);
    const double moving =
        unstaged / gpu->unstaged_bytes_per_second + (bytes - unstaged) / gpu->bus_bytes_per_second;
    return (tw_cost){copies * gpu->launch_seconds + moving, "transfer", 0};
}
