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
    volatile uint64_t *words;
    uint32_t epoch;

    __device__ Posting(tw_gpu_board board, int level, unsigned index)
        : words(board.words + parts * (tw_level_start(gridDim.x, level) + index)),
          epoch(board.epoch) {}

    __device__ void post(S sum) const {
        const uint64_t bits = __builtin_bit_cast(Bits, sum.value);
        for (int i = 0; i < parts; i++)
            words[i] =
                uint64_t{epoch << 1 | sum.has_head()} << 32 | static_cast<uint32_t>(bits >> 32 * i);
    }

    __device__ S await() const {
        uint64_t first;
        uint64_t last;
        do {
            first = words[0];
            last = parts == 1 ? first : uint64_t{words[1]};
        } while (first >> 33 != epoch || last >> 33 != epoch);
        const auto bits = static_cast<Bits>(last << 32 | static_cast<uint32_t>(first));
        return {__builtin_bit_cast(typename S::Value, bits), (first >> 32 & 1) != 0};
    }
};

// For each set bit k of `tile` on this warp's level, finds the sum of the 2^k tiles it stands for.
template <class S> __device__ void read_level(tw_gpu_board board, unsigned tile, S total, S *runs) {
    const int level = own_warp();
    const int shift = TW_LEVEL_BITS * level;
    if (shift >= 32 || tile >> shift == 0)
        return;
    const unsigned index = tile >> shift;
    const int place = static_cast<int>(index % TW_WARP);
    const bool closes = !(~tile & tw_low_bits(shift + TW_LEVEL_BITS));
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

// All threads of the block come here, each with the tile's total.
template <class S> __device__ Around<S> look_back(tw_gpu_board board, unsigned tile, S total) {
    __shared__ S runs[TW_LEVEL_BITS * TW_TILE_THREADS / TW_WARP];
    if (gridDim.x == 1)
        return {S::nothing(), total};
    if (threadIdx.x == 0)
        Posting<S>(board, 0, tile).post(total);
    read_level(board, tile, total, runs);
    __syncthreads();
    // The runs of the lowest set bits join this tile in one larger run.
    const int joining = __ffs(static_cast<int>(~tile)) - 1;
    S before = S::nothing();
    for (unsigned bits = tile & (tile + 1); bits; bits ^= 1U << tw_log2(bits))
        before = before + runs[tw_log2(bits)];
    for (int bit = 0; bit < joining; bit++)
        total = runs[bit] + total;
    const S through = before + total;
    for (int bit = joining - 1; bit >= 0; bit--)
        before = before + runs[bit];
    return {before, through};
}

// Gives each warp the sums around it, from its total. `place_tile` does the same for the tile.
template <class S, class PlaceTile> __device__ Around<S> place_warp(S total, PlaceTile place_tile) {
    constexpr int levels = 3;
    static_assert(TW_WARP << levels == TW_TILE_THREADS, "the tree covers the block");
    __shared__ S totals[1 << levels];
    if (own_lane() == 0)
        totals[own_warp()] = total;
    __syncthreads();
    const LaneTree<S, levels> warps(totals[own_lane() % (1 << levels)]);
    return warps.around(place_tile(warps.total), own_warp());
}
