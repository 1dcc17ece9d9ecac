// The steps of an alignment that are not edit distance. A warp finds where a task is cut, and a
// thread traces a leaf. Each writes places of its own.
#include "align/leaf.h"
#include "cuda/queue.h"

extern "C" __global__ void find_cuts(const __grid_constant__ tw_align_cutting arguments) {
    const int64_t task = (static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x) / TW_WARP;
    if (task >= arguments.count)
        return;
    const tw_edit_span top = arguments.tops[task];
    const int lane = static_cast<int>(threadIdx.x % TW_WARP);
    for (int last = top.columns - 1; last >= 0; last -= TW_WARP) {
        const unsigned crossing = __ballot_sync(
            whole_warp, last >= lane && tw_align_crosses(&top, arguments.forward,
                                                         arguments.backward, last - lane));
        if (!crossing)
            continue;
        if (lane == __ffs(static_cast<int>(crossing)) - 1)
            arguments.cuts[task] = tw_align_cut_at(&top, arguments.forward, last - lane);
        return;
    }
}

extern "C" __global__ void trace_leaves(const __grid_constant__ tw_align_tracing arguments) {
    const int64_t thread = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    const int64_t threads = static_cast<int64_t>(gridDim.x) * blockDim.x;
    for (int64_t leaf = thread; leaf < arguments.count; leaf += threads) {
        const tw_align_task task = arguments.tasks[leaf];
        tw_align_leaf(&arguments.job, &task, arguments.fronts + thread, threads, arguments.edits);
    }
}
