// How a tile learns the sum of all tiles before it, within one launch.
//
// Each tile posts its total. The last tile of an aligned run of 32 also posts the run's total, and
// so on upwards. Warp l of a block reads the up to 31 totals before it on level l. No total depends
// on anything outside its own run, so there is no chain to wait for, and the order of additions is
// fixed by position alone.
#pragma once

#include "cuda/board.h"
#include "primitive/gpu/sum.cuh"
#include "primitive/gpu/tiles.h"

template <int Parts> struct Unsigned { using Type = uint32_t; };
template <> struct Unsigned<2> { using Type = uint64_t; };

// A posted word is the epoch, the head flag and 32 bits of the value. It vouches for itself, so no
// fence is needed.
template <class S> struct Posting {
    static constexpr int parts = sizeof(typename S::Value) / 4;
    using Bits = typename Unsigned<parts>::Type;
    uint64_t *words;
    uint32_t epoch;

    __device__ Posting(tw_gpu_board board, int level, unsigned index)
        : words(board.words + parts * (tw_level_start(gridDim.x, level) + index)),
          epoch(board.epoch) {}

    __device__ void post(S sum) const {
        const uint64_t bits = __builtin_bit_cast(Bits, sum.value);
        const uint64_t stamp = uint64_t{epoch << 1 | sum.has_head()} << 32;
        const uint64_t first = stamp | static_cast<uint32_t>(bits);
        if (parts == 1)
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words), "l"(first));
        else
            asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(words), "l"(first),
                         "l"(stamp | bits >> 32));
    }

    __device__ S await() const {
        uint64_t first = 0;
        uint64_t last = 0;
        do {
            if (parts == 1) {
                asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(first) : "l"(words));
                last = first;
            } else {
                asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                             : "=l"(first), "=l"(last)
                             : "l"(words));
            }
        } while (first >> 33 != epoch || last >> 33 != epoch);
        const auto bits = static_cast<Bits>(last << 32 | static_cast<uint32_t>(first));
        return {__builtin_bit_cast(typename S::Value, bits), (first >> 32 & 1) != 0};
    }
};

// Whether the tile is the last of an aligned run of 32 totals on a level.
__device__ inline bool closes_run(unsigned tile, int level) {
    return !(~tile & tw_low_bits(TW_LEVEL_BITS * (level + 1)));
}

// For each set bit k of `tile` on this warp's level, finds the sum of the 2^k tiles it stands for.
template <class S> __device__ void read_level(tw_gpu_board board, unsigned tile, S total, S *runs) {
    const int level = own_warp();
    const int shift = TW_LEVEL_BITS * level;
    if (shift >= 32 || tile >> shift == 0)
        return;
    const unsigned index = tile >> shift;
    const int place = static_cast<int>(index % TW_WARP);
    const bool closes = closes_run(tile, level);
    S sum = level == 0 && own_lane() == place ? total : S::nothing();
    if (own_lane() < place + (closes && level > 0))
        sum = Posting<S>(board, level, index - place + own_lane()).await();
    const LaneTree<S, TW_LEVEL_BITS> tree(sum);
    if (own_lane() != place)
        return;
    if (closes)
        Posting<S>(board, level + 1, index / TW_WARP).post(tree.total);
#pragma unroll
    for (int bit = 0; bit < TW_LEVEL_BITS; bit++)
        runs[shift + bit] = tree.siblings[bit];
}

template <class S>
__device__ Around<S> add_in_order(tw_gpu_board board, unsigned tile, S total, S start) {
    __shared__ S runs[TW_LEVEL_BITS * TW_TILE_WARPS];
    read_level(board, tile, total, runs);
    __syncthreads();
    // The runs of the lowest set bits join this tile in one larger run.
    const int joining = __ffs(static_cast<int>(~tile)) - 1;
    S before = start;
    for (unsigned bits = tile & (tile + 1); bits; bits ^= 1U << tw_log2(bits))
        before = before + runs[tw_log2(bits)];
    for (int bit = 0; bit < joining; bit++)
        total = runs[bit] + total;
    const S through = before + total;
    for (int bit = joining - 1; bit >= 0; bit--)
        before = before + runs[bit];
    return {before, through};
}

// The same for sums that may be taken in any order. Where the block has a thread for every tile,
// all warps read level 0, which saves a trip through memory.
template <class S>
__device__ Around<S> add_freely(tw_gpu_board board, unsigned tile, S total, S start) {
    __shared__ S parts[TW_TILE_WARPS];
    const bool flat = gridDim.x <= TW_TILE_THREADS;
    const int level = flat ? 0 : own_warp();
    const int shift = TW_LEVEL_BITS * level;
    const unsigned index = shift < 32 ? tile >> shift : 0;
    const unsigned first = flat ? own_warp() * TW_WARP : index - index % TW_WARP;
    S part = S::nothing();
    if (first < index) {
        if (first + own_lane() < index)
            part = Posting<S>(board, level, first + own_lane()).await();
        part = LaneTree<S, TW_LEVEL_BITS>(part).total;
    }
    if (own_lane() == 0) {
        parts[own_warp()] = part;
        if (!flat && closes_run(tile, level))
            Posting<S>(board, level + 1, index / TW_WARP)
                .post(part + (level == 0 ? total : Posting<S>(board, level, index).await()));
    }
    __syncthreads();
    S before = start + parts[0];
#pragma unroll
    for (int warp = 1; warp < TW_TILE_WARPS; warp++)
        before = before + parts[warp];
    return {before, before + total};
}

// All threads of the block come here and then to look_back, each with the tile's total.
template <class S> __device__ void post_tile(tw_gpu_board board, unsigned tile, S total) {
    if (gridDim.x > 1 && threadIdx.x == 0)
        Posting<S>(board, 0, tile).post(total);
}

// `start` comes before the first tile.
template <class S>
__device__ Around<S> look_back(tw_gpu_board board, unsigned tile, S total, S start = S::nothing()) {
    if (gridDim.x == 1)
        return {start, start + total};
    if constexpr (S::any_order)
        return add_freely(board, tile, total, start);
    else
        return add_in_order(board, tile, total, start);
}
