// The stages of building a tree, with a thread for each item.
#include "pairs/tree/stages.h"
#include "primitive/gpu/threads.cuh"

#define KERNEL(stage, cycles)                                                                      \
    extern "C" __global__ void stage(const __grid_constant__ tw_build build) {                     \
        if (thread_in_grid() < build.items)                                                        \
            tw_stage_##stage(&build, build.first_item + thread_in_grid());                         \
    }

TW_FOR_EACH_STAGE(KERNEL)
