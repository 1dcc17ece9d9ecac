// What the kernels use of CUDA, declared for clang-tidy: clang cannot parse the headers of a
// toolkit that is newer than itself.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__
#define __CUDACC__

struct uint4 {
    unsigned x, y, z, w;
};

__device__ double fabs(double);
__device__ double fmod(double, double);
__device__ double ldexp(double, int);
__device__ double rint(double);
__device__ double sqrt(double);
__device__ long long llrint(double);
__device__ float fmaf(float, float, float);
__device__ float fmaxf(float, float);
__device__ float fminf(float, float);
__device__ float sqrtf(float);
__device__ double __dmul_rn(double, double);
__device__ unsigned __float_as_uint(float);
__device__ float __uint_as_float(unsigned);
__device__ unsigned __vimin3_u32(unsigned, unsigned, unsigned);
__device__ int __vimax3_s32(int, int, int);
__device__ int __viaddmax_s32(int, int, int);
__device__ int __viaddmin_s32_relu(int, int, int);
__device__ int min(int, int);
template <class T> __device__ T max(T, T);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldg(const T *);
template <class T, class U> __device__ T atomicAdd(T *, U);
template <class T> __device__ T atomicInc(T *, T);
template <class T, class U> __device__ T atomicMax(T *, U);
template <class T, class U> __device__ T atomicMin(T *, U);
template <class T> __device__ T atomicAnd(T *, T);
template <class T> __device__ T atomicOr(T *, T);
template <class T> __device__ T __shfl_sync(unsigned, T, int);
template <class T> __device__ T __shfl_up_sync(unsigned, T, unsigned);
template <class T> __device__ T __shfl_xor_sync(unsigned, T, int);
template <class T> __device__ unsigned __match_any_sync(unsigned, T);
__device__ bool __all_sync(unsigned, bool);
__device__ bool __any_sync(unsigned, bool);
__device__ int __clz(int);
__device__ int __popc(unsigned);
__device__ unsigned __brev(unsigned);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned);
__device__ unsigned __ballot_sync(unsigned, bool);
__device__ int __ffs(int);
__device__ int __clzll(long long);
__device__ bool __isGlobal(const void *);
__device__ bool __syncthreads_or(bool);
__device__ void __syncwarp();
__device__ void __threadfence();
__device__ void *memcpy(void *, const void *, __SIZE_TYPE__);
template <class T> __device__ void __stcs(T *, T);
__device__ __SIZE_TYPE__ __cvta_generic_to_shared(const void *);
