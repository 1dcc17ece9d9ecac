// The two types that a trellis can have, and what threads, warps and blocks do with them.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "viterbi/gpu/arguments.h"

#define TW_FOR_TYPE(NAME, THREADS, ...)                                                            \
    extern "C" __global__ void __launch_bounds__(THREADS)                                          \
        NAME(const __grid_constant__ tw_wave wave) {                                               \
        __VA_ARGS__(wave);                                                                         \
    }

// Defines NAME_narrow and NAME_wide, which call BODY<Value, ...>(wave).
#define TW_FOR_BOTH_TYPES(NAME, THREADS, BODY, ...)                                                \
    TW_FOR_TYPE(NAME##_narrow, THREADS, BODY<int, ##__VA_ARGS__>)                                  \
    TW_FOR_TYPE(NAME##_wide, THREADS, BODY<double, ##__VA_ARGS__>)

template <class Value> __device__ Value floor_of() {
    return static_cast<Value>(tw_floor(sizeof(Value) == sizeof(int)));
}

// No sum is lower.
template <class Value> __device__ Value lowest() {
    return 4 * floor_of<Value>();
}

template <class Value> struct alignas(16) Quad { Value at[TW_QUAD]; };

template <class Value> __device__ Quad<Value> &quad_at(Value *values) {
    return *reinterpret_cast<Quad<Value> *>(values);
}

template <class Value> __device__ Value higher(Value a, Value b) {
    return a > b ? a : b;
}

template <class Value> __device__ Value highest_of(const Quad<Value> &quad) {
    return higher(higher(quad.at[0], quad.at[1]), higher(quad.at[2], quad.at[3]));
}

__device__ inline int best_of(int best, int value, int weight) {
#if __CUDA_ARCH__ >= 900
    return __viaddmax_s32(value, weight, best);
#else
    return max(value + weight, best);
#endif
}

__device__ inline double best_of(double best, double value, double weight) {
    return higher(value + weight, best);
}

__device__ inline int warp_highest(int own) {
    return warp_most(own);
}

// Of numbers that are not above 0, the highest has the least magnitude.
__device__ inline double warp_highest(double own) {
    const uint64_t key = ~tw_bits_of(fabs(own));
    const int high = warp_most(static_cast<int>(key >> 32));
    const int own_low = static_cast<int>(static_cast<unsigned>(key) ^ 0x80000000U);
    const int low = warp_most(static_cast<int>(key >> 32) == high ? own_low : INT32_MIN);
    const uint64_t best = static_cast<uint64_t>(high) << 32 | (low ^ 0x80000000U);
    return 0 - tw_double_of(~best);
}

__device__ inline int warps_in_block() {
    return static_cast<int>(blockDim.x / TW_WARP);
}

// The highest value of a block's threads. It is a barrier. Calls take turns between two sets of
// slots, so that one barrier is enough.
template <class Value> __device__ Value block_highest(Value own, int turn) {
    __shared__ Value slots[2][TW_WARP];
    own = warp_highest(own);
    if (own_lane() == 0)
        slots[turn % 2][own_warp()] = own;
    __syncthreads();
    return warp_highest(own_lane() < warps_in_block() ? slots[turn % 2][own_lane()] : own);
}

template <class Value> __device__ Value *row_of(const tw_wave &wave, int row) {
    return in_global<Value>(wave.trellis) + static_cast<int64_t>(row) * wave.pitch;
}

// A cell's value, from the best way into it, counted down from the row before.
template <class Value> __device__ Value value_of(Value best, Value waiting_cell) {
    return best + (1 - waiting_cell);
}

// Rows are read in order, so the L2 cache is asked this many ahead.
constexpr int rows_ahead = 8;
