// How a tile of the radix sort learns where its keys go in the output.
#pragma once

#include "primitive/gpu/sum.cuh"
#include "sort/gpu/radix/arguments.h"

// The sum over the threads before this one, for the first TW_RADIX. The whole block comes here.
template <class T> __device__ T sum_before(T own) {
    __shared__ T totals[TW_RADIX / TW_WARP];
    using S = Sum<Integers<T>, false>;
    const LaneTree<S, 5> lanes({own, false});
    if (own_lane() == 0 && threadIdx.x < TW_RADIX)
        totals[own_warp()] = lanes.total.value;
    __syncthreads();
    T before = 0;
#pragma unroll
    for (int level = 0; level < 5; level++)
        before += own_lane() >> level & 1 ? lanes.siblings[level].value : 0;
#pragma unroll
    for (int warp = 0; warp < TW_RADIX / TW_WARP - 1; warp++)
        before += warp < own_warp() ? totals[warp] : 0;
    return before;
}

// What the tiles have posted for the thread's value of the digit: how many keys have it in one
// tile, or where those of that tile end in the output. The pass is in the same word, so earlier
// passes need not be cleared away and no fence is needed.
struct Statuses {
    static constexpr int number_bits = 56;
    volatile uint64_t *column;
    unsigned pass;

    __device__ void post(unsigned tile, uint64_t number, bool is_end) const {
        column[int64_t{tile} * TW_RADIX] = uint64_t{2 * pass + is_end} << number_bits | number;
    }

    // Few tiles start together, and have far to walk. Many soon find an end, and reading past it
    // would only crowd the L2 cache.
    __device__ uint64_t end_before(int tile) const {
        return gridDim.x <= few_tiles ? walk<4>(tile) : walk<1>(tile);
    }

    // Tile 0 posts only its end, so the walk stops there at the latest.
    template <int window> __device__ uint64_t walk(int tile) const {
        for (uint64_t sum = 0;; tile -= window) {
            uint64_t words[window];
#pragma unroll
            for (int i = 0; i < window; i++)
                words[i] = column[int64_t{TW_MAX(tile - 1 - i, 0)} * TW_RADIX];
#pragma unroll
            for (int i = 0; i < window; i++) {
                while (words[i] >> (number_bits + 1) != pass)
                    words[i] = column[int64_t{tile - 1 - i} * TW_RADIX];
                sum += words[i] & ((uint64_t{1} << number_bits) - 1);
                if (words[i] >> number_bits & 1)
                    return sum;
            }
        }
    }
};
