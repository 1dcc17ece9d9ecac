// What the primitives' kernels do with warps and blocks.
#pragma once

#include "cuda/queue.h"
#include "primitive/types.h"

__device__ inline int own_thread() {
    return static_cast<int>(threadIdx.x);
}

__device__ inline int own_lane() {
    return static_cast<int>(threadIdx.x % TW_WARP);
}

__device__ inline int own_warp() {
    return static_cast<int>(threadIdx.x / TW_WARP);
}

__device__ inline int64_t thread_in_grid() {
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// The thread's place in a tile in which each warp has K consecutive rows of 32.
template <int K> __device__ int row_place(int row) {
    return (own_warp() * K + row) * TW_WARP + own_lane();
}

// How many of the lanes in a ballot come before this one.
__device__ inline int lanes_before(unsigned ballot) {
    return __popc(ballot & ((1U << own_lane()) - 1));
}

__device__ inline int warp_sum(int own) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(whole_warp, own);
#else
    for (int bit = 1; bit < TW_WARP; bit *= 2)
        own += __shfl_xor_sync(whole_warp, own, bit);
    return own;
#endif
}

__device__ inline int warp_most(int own) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(whole_warp, own);
#else
    for (int bit = 1; bit < TW_WARP; bit *= 2)
        own = max(own, __shfl_xor_sync(whole_warp, own, bit));
    return own;
#endif
}

__device__ inline unsigned warp_or(unsigned own) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(whole_warp, own);
#else
    for (int bit = 1; bit < TW_WARP; bit *= 2)
        own |= __shfl_xor_sync(whole_warp, own, bit);
    return own;
#endif
}

// Of a pointer that is chosen at run time, the compiler must otherwise fear that it is to shared
// memory.
template <class T> __device__ T *in_global(void *array) {
    __builtin_assume(__isGlobal(array));
    return static_cast<T *>(array);
}

// The shared memory that the launch gave the block.
template <class T> __device__ T *launch_shared() {
    // A copy to an address that is less aligned fetches its sectors twice.
    alignas(128) extern __shared__ uint4 launch_shared_memory[];
    return reinterpret_cast<T *>(launch_shared_memory);
}

// Gives the block the next tile. A block that waits only for lower tiles cannot deadlock, because
// those are in the hands of blocks that already run. The last ticket sets the counter back to 0.
__device__ inline unsigned draw_tile(unsigned *tickets) {
    __shared__ unsigned tile;
    if (gridDim.x == 1)
        return 0;
    if (threadIdx.x == 0)
        tile = atomicInc(tickets, gridDim.x - 1);
    __syncthreads();
    return tile;
}

// Asks the L2 cache for the line with this address.
__device__ inline void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The same for a stretch of memory. The whole block comes here.
__device__ inline void prefetch_bytes(const void *first, int bytes) {
    constexpr int line_bytes = 128;
#pragma unroll 1
    for (unsigned at = threadIdx.x * line_bytes; at < bytes; at += blockDim.x * line_bytes)
        prefetch(static_cast<const char *>(first) + at);
}

// Up to so many tiles are only a few waves of blocks.
constexpr unsigned few_tiles = 1024;

// Asks for a tile that a block will soon draw, so that memory stays busy while blocks wait for each
// other. Much further ahead, the tile would be evicted again.
__device__ inline void prefetch_tile(const void *array, int tile_bytes) {
    constexpr unsigned ahead = 64;
    if (array && gridDim.x > few_tiles && blockIdx.x + ahead < gridDim.x - 1)
        prefetch_bytes(static_cast<const char *>(array) + int64_t{blockIdx.x + ahead} * tile_bytes,
                       tile_bytes);
}

// The first number from `low` on for which `holds` is false, or `high`. A whole warp searches.
template <class Test> __device__ int64_t search_as_warp(int64_t low, int64_t high, Test holds) {
    while (low < high) {
        const int64_t step = TW_CEIL_DIV(high - low, TW_WARP);
        const int64_t probe = low + (own_lane() + 1) * step - 1;
        low += step * __popc(__ballot_sync(whole_warp, probe < high && holds(probe)));
        high = TW_MIN(high, low + step - 1);
    }
    return low;
}

template <class Word> __device__ Word rank_of(tw_order order, Word word) {
    return sizeof word == 4 ? tw_rank32(order, word) : tw_rank64(order, word);
}

template <class Word> __device__ Word word_of(tw_order order, Word rank) {
    return sizeof rank == 4 ? tw_unrank32(order, rank) : tw_unrank64(order, rank);
}

template <class Word> __device__ Word sort_rank_of(tw_order order, Word word) {
    return sizeof word == 4 ? tw_sort_rank32(order, word) : tw_sort_rank64(order, word);
}

// Hides where a word came from. The compiler can then neither hold on, in registers, to what it
// has worked out from it, nor work the word itself out again at each use.
template <class Word> __device__ Word anew(Word word) {
    if constexpr (sizeof word == 4)
        asm volatile("" : "+r"(word));
    else
        asm volatile("" : "+l"(word));
    return word;
}
