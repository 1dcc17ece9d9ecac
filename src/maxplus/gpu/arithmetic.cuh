// The (max, +) arithmetic of each type.
#pragma once

#include "maxplus/gpu/tiles.h"
#include "primitive/gpu/threads.cuh"

// The largest of no sums.
template <class T> __device__ T lowest() {
    return static_cast<T>(-__builtin_huge_val());
}

template <> __device__ inline int lowest<int>() {
    return INT32_MIN;
}

// The larger of `best` and a + b. It is `best` if the sum is NaN.
__device__ inline int relax(int best, int a, int b) {
    return __viaddmax_s32(a, b, best);
}

__device__ inline float relax(float best, float a, float b) {
    return fmaxf(best, a + b);
}

__device__ inline double relax(double best, double a, double b) {
    const double sum = a + b;
    return sum > best ? sum : best; // fmax takes more instructions, to allow for a NaN in `best`
}

// Makes -0 into +0.
template <class T> __device__ T plain_zero(T value) {
    return value + T{0};
}
