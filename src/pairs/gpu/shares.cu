// The estimate of each home's work, with a thread for each.
#include "pairs/gpu/arguments.h"
#include "primitive/gpu/threads.cuh"

extern "C" __global__ void estimate(const __grid_constant__ tw_pairs_arguments arguments) {
    const int64_t cell = thread_in_grid();
    const int homes = arguments.pass.homes.starts[TW_BUNCHES];
    if (cell <= homes)
        arguments.line[cell] = cell < homes
                                   ? tw_estimate_home(&arguments.pass, static_cast<int>(cell),
                                                      arguments.window.table != nullptr)
                                   : 0;
}
