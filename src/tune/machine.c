#include "tune/machine.h"

#include <math.h>

#include "cuda/gpu.h"

/* Typical of current server CPUs, and measured on an H100. */
static const tw_machine defaults = {
    .cpu = {.hertz = 3e9,
            .issue_rate = {[TW_ISA_PORTABLE] = 2.4, [TW_ISA_AVX2] = 3.0, [TW_ISA_AVX512] = 1.7},
            .bytes_per_second = 10e9,
            .thread_seconds = 15e-6},
    .gpu = {.schedulers = 4,
            .issue_cycles = 2,
            .latency_cycles = 4.5,
            .memory_cycles = 600,
            .memory_bytes_per_second = 2.5e12,
            .bus_bytes_per_second = 25e9,
            .launch_seconds = 12e-6,
            .queue_seconds = 2.5e-6,
            .start_seconds = 0.25},
};

tw_machine tw_machine_of(const tw_context *context) {
    tw_machine machine = defaults;
    machine.cpu.threads = context->threads;
    machine.cpu.bypass_cost = tw_bypasses_slowly() ? 2.5 : 1;
    if (context->gpu) {
        const tw_gpu_properties *properties = tw_gpu_describe(context);
        machine.gpu.multiprocessors = properties->multiprocessors;
        machine.gpu.registers = properties->registers;
        machine.gpu.shared_bytes = properties->shared_bytes - TW_DECLARED_SHARED_BYTES;
        machine.gpu.hertz = 1e3 * properties->clock_khz;
    }
    return machine;
}

tw_cost tw_share_among_threads(const tw_cpu_model *cpu, double seconds, double pieces) {
    /* seconds / t + thread_seconds * t is least at the square root of their ratio. */
    if (seconds < 4 * cpu->thread_seconds || pieces < 2 || cpu->threads == 1)
        return (tw_cost){seconds, "issue rate", 1};
    double threads = floor(fmin(sqrt(seconds / cpu->thread_seconds), fmin(pieces, cpu->threads)));
    double busiest_thread = seconds * ceil(pieces / threads) / pieces;
    return (tw_cost){busiest_thread + cpu->thread_seconds * threads, "issue rate", (int)threads};
}

int tw_loop_threads(const tw_context *context, double cycles) {
    const tw_cpu_model cpu = tw_machine_of(context).cpu;
    return tw_share_among_threads(&cpu, cycles / cpu.hertz, cpu.threads).threads;
}

int tw_resident_warps(const tw_gpu_model *gpu, int registers_per_thread) {
    const int most = 8; /* what every supported GPU holds; more hide nothing further */
    int fitting = gpu->registers / gpu->schedulers / TW_WARP / registers_per_thread;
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
    return (tw_cost){copies * gpu->launch_seconds + bytes / gpu->bus_bytes_per_second, "transfer",
                     0};
}
