// The naive product: a thread owns an entry of c, and reads its row of a and its column of b from
// global memory. A warp reads one entry of a and neighbouring ones of b, so each sum costs two
// loads, and only the caches spare the memory.
#include "maxplus/gpu/arithmetic.cuh"

namespace {

template <class T> __device__ void find_entry(const tw_maxplus_job &job, int64_t index) {
    const T *row = static_cast<const T *>(job.a) + index / job.columns * job.depth;
    const T *column = static_cast<const T *>(job.b) + index % job.columns;
    T *entry = static_cast<T *>(job.c) + index;
    T best = job.accumulate ? *entry : lowest<T>();
#pragma unroll 8
    for (int k = 0; k < static_cast<int>(job.depth); k++, column += job.columns)
        best = relax(best, row[k], *column);
    *entry = plain_zero(best);
}

} // namespace

extern "C" __global__ void __launch_bounds__(TW_MAXPLUS_THREADS)
    find_entries(const __grid_constant__ tw_maxplus_job job) {
    if (thread_in_grid() >= job.rows * job.columns)
        return;
    if (job.type == TW_INT32)
        find_entry<int>(job, thread_in_grid());
    else if (job.type == TW_FLOAT32)
        find_entry<float>(job, thread_in_grid());
    else
        find_entry<double>(job, thread_in_grid());
}
