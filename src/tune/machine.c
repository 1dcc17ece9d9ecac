#include "tune/machine.h"

#include "tune/planner.h"

tw_machine tw_machine_of(const tw_context *context) {
    tw_machine machine = context->planner->tuning.machine;
    machine.cpu.threads = machine.cpu.own_threads =
        TW_MIN(context->threads, machine.cpu.processors);
    machine.cpu.team = context->team;
    machine.cpu.hertz *= machine.cpu.code_pace;
    for (int isa = 0; isa < TW_ISA_COUNT; isa++)
        machine.cpu.issue_rate[isa] /= machine.cpu.code_pace;
    machine.cpu.threads_idle = context->planner->rested && context->team <= 1;
    return machine;
}

static double each_thread_seconds(const tw_cpu_model *cpu) {
    return cpu->threads_idle ? cpu->thread_start_seconds : TW_FIT(0.161) * cpu->thread_seconds;
}

double tw_team_seconds(const tw_cpu_model *cpu, double threads) {
    const double gathering = TW_FIT(0.0515) + TW_FIT(0.868) * TW_MAX(threads, cpu->team);
    return threads > 1 ? gathering * cpu->thread_seconds + each_thread_seconds(cpu) * threads : 0;
}

/* Threads draw their first shares an item at a time, from one counter. */
static double drawing_seconds(const tw_cpu_model *cpu, double pieces, double threads) {
    const double most = TW_FIT(15.0) * threads;
    return TW_FIT(0.208) * cpu->thread_seconds * pieces * most / (pieces + most);
}

tw_cost tw_share_work(const tw_cpu_model *cpu, tw_work work) {
    const tw_cost alone = {work.alone, "issue rate", 1};
    if (work.pieces <= 1 || cpu->threads == 1 ||
        (work.alone < tw_team_seconds(cpu, 2) && !cpu->uses_all))
        return alone;
    /* shared / t + each * t is least at the square root of their ratio. */
    const double loops = cpu->threads_idle ? 1 : work.loops;
    const double each = loops * (tw_team_seconds(cpu, 3) - tw_team_seconds(cpu, 2)) +
                        drawing_seconds(cpu, work.pieces, cpu->threads) / cpu->threads / 2;
    const double useful = cpu->uses_all ? cpu->threads : sqrt(work.shared / each) + 1;
    const int threads = (int)TW_MIN(TW_MIN(useful, work.pieces + 0.999), cpu->threads);
    const double rounds = floor(work.pieces / threads);
    const double most_pieces = rounds + TW_MIN(work.pieces - rounds * threads, 1);
    const double busiest = work.shared * most_pieces / work.pieces / tw_thread_pace(cpu, threads);
    const double waking =
        loops * tw_team_seconds(cpu, threads) + drawing_seconds(cpu, work.pieces, threads);
    const double seconds = busiest + waking + work.serial;
    if (threads == 1 || (seconds >= work.alone && !cpu->uses_all))
        return alone;
    return (tw_cost){seconds, waking > busiest ? "launch" : "issue rate", threads};
}

tw_cost tw_share_among_threads(const tw_cpu_model *cpu, double seconds, double pieces) {
    return tw_share_work(cpu, (tw_work){seconds, 1.1 * seconds, 0, pieces, 1});
}

double tw_byte_seconds(const tw_cpu_model *cpu, double bytes) {
    /* The share that misses the shared cache too. */
    const double far = bytes / (bytes + TW_FIT(37.9) * cpu->cache_bytes);
    return tw_missing(bytes, TW_FIT(0.318) * cpu->cache_bytes) *
           ((1 - far) / cpu->cache_bytes_per_second + far / cpu->bytes_per_second);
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
    /* Other warps issue while this one waits. */
    const double busy = warps * instructions * gpu->issue_cycles;
    return warps <= 1 ? TW_MAX(alone, busy) : tw_overlapped(alone, busy);
}

tw_cost tw_copy_cost(const tw_gpu_model *gpu, double bytes, int copies) {
    const double unstaged = TW_MIN(bytes, TW_SMALLEST_STAGED);
    const double moving =
        unstaged / gpu->unstaged_bytes_per_second + (bytes - unstaged) / gpu->bus_bytes_per_second;
    return (tw_cost){copies * gpu->launch_seconds + moving, "transfer", 0};
}
