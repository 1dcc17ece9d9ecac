// The classic pair counter, for the accuracy study. A thread owns a point of the first catalogue,
// and the second passes through shared memory in tiles. A block counts into one histogram in shared
// memory, which it empties into the totals. Every pair is binned as truewarp bins it, so a count
// can be lost only in a bin.
#include "all_pairs.cuh"

#include "pairs/sphere.h"

namespace {

constexpr int threads = 256; // and the points of a tile
constexpr int most_bins = threads - 1;

template <class Bin, class Total, bool recycles> __global__ void all_pairs(AllPairs job) {
    __shared__ tw_vector tile[threads];
    __shared__ double edges[most_bins + 1];
    __shared__ Bin histogram[most_bins];
    const int thread = int(threadIdx.x);
    const int block_start = int(blockIdx.x) * threads;
    const int row = block_start + thread;
    const bool has_point = row < job.first.count;
    const tw_vector point =
        has_point ? tw_direction(job.first.ra[row], job.first.dec[row]) : tw_vector{};
    if (thread <= job.bins)
        edges[thread] = tw_edge_chord2(job.edges[thread]);
    if (thread < job.bins)
        histogram[thread] = 0;

    for (int start = job.same ? block_start : 0; start < job.second.count; start += threads) {
        const int length = TW_MIN(threads, job.second.count - start);
        if (thread < length)
            tile[thread] =
                tw_direction(job.second.ra[start + thread], job.second.dec[start + thread]);
        __syncthreads();
        for (int k = 0; k < length; k++) {
            const double chord2 = tw_chord2(point, tile[k]);
            int bin = job.bins;
            while (bin >= 0 && chord2 < edges[bin])
                bin--;
            if (has_point && (!job.same || row < start + k) && bin >= 0 && bin < job.bins)
                atomicAdd(&histogram[bin], Bin(1));
        }
        __syncthreads();
        const bool is_last = start + length == job.second.count;
        if ((recycles || is_last) && thread < job.bins) {
            atomicAdd(static_cast<Total *>(job.totals) + thread, Total(histogram[thread]));
            histogram[thread] = 0;
        }
    }
}

} // namespace

cudaError_t count_all_pairs(AllPairs job, Bins kind) {
    void (*const kernels[])(AllPairs) = {all_pairs<float, float, false>,
                                         all_pairs<unsigned, unsigned, false>,
                                         all_pairs<unsigned, unsigned long long, true>};
    if (job.bins > most_bins)
        return cudaErrorNotSupported;
    void *arguments[] = {&job};
    return cudaLaunchKernel(kernels[int(kind)], TW_CEIL_DIV(job.first.count, threads), threads,
                            arguments);
}
