// Stands in for bench/native/toolkit.cuh, whose headers clang cannot parse. The benchmark launches
// its kernel by a function call, so with these declarations it reads as plain C++.
#pragma once
#define BENCH_TOOLKIT_CUH

#include <cstddef>

#define __device__
#define __global__
#define __shared__ static

extern const struct Index { unsigned x; } blockIdx, threadIdx;

template <class T> T atomicAdd(T *, T);
void __syncthreads();

enum cudaError_t { cudaSuccess, cudaErrorNotSupported };
using cudaEvent_t = struct CUevent_st *;

const char *cudaGetErrorString(cudaError_t);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaEventCreate(cudaEvent_t *);
cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t);
cudaError_t cudaEventSynchronize(cudaEvent_t);
template <class T> cudaError_t cudaLaunchKernel(T *, int, int, void **);
cudaError_t cudaMemset(void *, int, size_t);

namespace cub {
struct DeviceRadixSort {
    static cudaError_t SortKeys(void *, size_t &, ...);
    static cudaError_t SortPairs(void *, size_t &, ...);
};
struct DeviceScan {
    static cudaError_t ExclusiveSum(void *, size_t &, ...);
};
struct DeviceSegmentedRadixSort {
    static cudaError_t SortKeys(void *, size_t &, ...);
};
struct DeviceSegmentedSort {
    static cudaError_t SortKeys(void *, size_t &, ...);
};
struct DeviceSelect {
    static cudaError_t If(void *, size_t &, ...);
};
} // namespace cub

namespace thrust {
struct Policy {};
extern const Policy device;
namespace cuda {
Policy par_nosync(...);
}
void copy_if(Policy, ...);
void exclusive_scan(Policy, ...);
int inner_product(Policy, ...);
void tabulate(Policy, ...);
} // namespace thrust
