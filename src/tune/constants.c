#include "tune/constants.h"

#include <omp.h>
#include <stddef.h>

#define CONSTANT(name, device, field, reported, typical)                                           \
    {                                                                                              \
        name, offsetof(tw_machine, field), device,                                                 \
            _Generic(((tw_machine *)0)->field, int                                                 \
                     : true, default                                                               \
                     : false),                                                                     \
            reported, typical                                                                      \
    }
#define CPU(field, reported, typical) CONSTANT(#field, TW_DEVICE_CPU, cpu.field, reported, typical)
#define GPU(field, reported, typical) CONSTANT(#field, TW_DEVICE_CUDA, gpu.field, reported, typical)

enum { MEASURED, REPORTED };
static const double widest_factor = 1000; /* between a plausible value and the typical one */

/* Typical of a current server, and of an H100. */
const tw_constant tw_constants[] = {
    CPU(processors, REPORTED, 16),
    CPU(cache_bytes, REPORTED, 1 << 20),
    CPU(hertz, MEASURED, 2.9e9),
    CONSTANT("issue_rate_portable", TW_DEVICE_CPU, cpu.issue_rate[TW_ISA_PORTABLE], MEASURED, 3),
    CONSTANT("issue_rate_avx2", TW_DEVICE_CPU, cpu.issue_rate[TW_ISA_AVX2], MEASURED, 3),
    CONSTANT("issue_rate_avx512", TW_DEVICE_CPU, cpu.issue_rate[TW_ISA_AVX512], MEASURED, 2),
    CPU(crowded_pace, MEASURED, 0.9),
    CPU(cache_bytes_per_second, MEASURED, 28e9),
    CPU(bytes_per_second, MEASURED, 14e9),
    CPU(all_bytes_per_second, MEASURED, 250e9),
    CPU(store_cost, MEASURED, 1),
    CPU(bypass_cost, MEASURED, 0.5),
    CPU(fresh_bytes_per_second, MEASURED, 2e9),
    CPU(thread_seconds, MEASURED, 0.3e-6),
    CPU(thread_start_seconds, MEASURED, 20e-6),
    CPU(code_pace, MEASURED, 1),
    GPU(capability, REPORTED, 90),
    GPU(multiprocessors, REPORTED, 132),
    GPU(schedulers, REPORTED, 4),
    GPU(registers, REPORTED, 65536),
    GPU(shared_bytes, REPORTED, 228352),
    GPU(cache_bytes, REPORTED, 50 << 20),
    GPU(double_cost, REPORTED, 1),
    GPU(hertz, REPORTED, 1.98e9),
    GPU(issue_cycles, MEASURED, 2),
    GPU(latency_cycles, MEASURED, 4),
    GPU(memory_cycles, MEASURED, 720),
    GPU(memory_bytes_per_second, MEASURED, 3e12),
    GPU(bus_bytes_per_second, MEASURED, 35e9),
    GPU(unstaged_bytes_per_second, MEASURED, 9e9),
    GPU(launch_seconds, MEASURED, 8.5e-6),
    GPU(queue_seconds, MEASURED, 3e-6),
    GPU(start_seconds, MEASURED, 0.3),
    {0},
};

double tw_constant_value(const tw_machine *machine, const tw_constant *constant) {
    const void *field = (const char *)machine + constant->offset;
    return constant->whole ? *(const int *)field : *(const double *)field;
}

void tw_set_constant(tw_machine *machine, const tw_constant *constant, double value) {
    void *field = (char *)machine + constant->offset;
    if (constant->whole)
        *(int *)field = (int)value;
    else
        *(double *)field = value;
}

bool tw_is_plausible(const tw_constant *constant, double value) {
    return value >= TW_MAX(constant->typical / widest_factor, constant->whole) &&
           value <= constant->typical * widest_factor;
}

void tw_report_constants(const tw_context *context, tw_machine *machine) {
    machine->cpu.processors = omp_get_num_procs();
    if (tw_core_cache_bytes() > 0)
        machine->cpu.cache_bytes = (double)tw_core_cache_bytes();
    if (!context->gpu)
        return;
    const tw_gpu_properties *properties = tw_gpu_describe(context);
    tw_gpu_model *gpu = &machine->gpu;
    gpu->capability = properties->capability;
    gpu->multiprocessors = properties->multiprocessors;
    gpu->schedulers = 4; /* of every supported GPU */
    gpu->registers = properties->registers;
    gpu->shared_bytes = properties->shared_bytes - TW_DECLARED_SHARED_BYTES;
    gpu->cache_bytes = properties->cache_bytes;
    gpu->double_cost = TW_MAX(properties->singles_per_double / 2.0, 1);
    gpu->hertz = 1e3 * properties->clock_khz;
}

void tw_assume_constants(const tw_context *context, tw_device device, tw_machine *machine) {
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        if (constant->device == device)
            tw_set_constant(machine, constant, constant->typical);
    tw_report_constants(context, machine);
    if (device == TW_DEVICE_CPU) {
        tw_cpu_model *cpu = &machine->cpu;
        cpu->all_bytes_per_second =
            TW_MIN(cpu->all_bytes_per_second, cpu->processors * cpu->bytes_per_second);
        if (tw_bypasses_slowly())
            cpu->bypass_cost = 1.5 * cpu->store_cost;
        if (tw_has_four_narrow_pipes())
            cpu->issue_rate[TW_ISA_PORTABLE] = cpu->issue_rate[TW_ISA_AVX2] = 4;
    } else if (context->gpu && tw_gpu_describe(context)->memory_khz) {
        const tw_gpu_properties *properties = tw_gpu_describe(context);
        const double peak = 2e3 * properties->memory_khz * properties->memory_bits / 8;
        machine->gpu.memory_bytes_per_second = 0.88 * peak; /* what a copy reaches */
    }
}
