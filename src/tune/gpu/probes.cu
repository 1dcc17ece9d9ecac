// Kernels that each lean on one limit of a GPU. They store only what keeps the compiler from
// dropping their work, and that is always zero.
#include "tune/gpu/arguments.h"

namespace {

// Logic instructions in so many chains, along each of which one waits for the last.
template <int chains> __device__ void compute(const tw_probe_arguments &arguments) {
    const uint32_t zero = arguments.memory[0];
    uint32_t values[chains];
#pragma unroll
    for (int c = 0; c < chains; c++)
        values[c] = threadIdx.x + c;
    for (int64_t round = 0; round < arguments.rounds; round++) {
#pragma unroll
        for (int i = 0; i < TW_GPU_PROBE_INSTRUCTIONS; i++)
            asm volatile("lop3.b32 %0, %0, %1, %2, 0x96;"
                         : "+r"(values[i % chains])
                         : "r"(zero), "r"(threadIdx.x));
    }
    uint32_t sum = 0;
#pragma unroll
    for (int c = 0; c < chains; c++)
        sum += values[c];
    if (sum & zero)
        arguments.memory[1] = 0;
}

} // namespace

extern "C" __global__ void one_chain(const __grid_constant__ tw_probe_arguments arguments) {
    compute<1>(arguments);
}

extern "C" __global__ void many_chains(const __grid_constant__ tw_probe_arguments arguments) {
    compute<4>(arguments);
}

// A round is one load, whose address needs the last one's value.
extern "C" __global__ void chase(const __grid_constant__ tw_probe_arguments arguments) {
    int64_t place = 0;
    for (int64_t round = 0; round < arguments.rounds; round++)
        place = (place + TW_PROBE_STRIDE + arguments.memory[place]) & (arguments.words - 1);
    arguments.memory[place] = 0;
}
