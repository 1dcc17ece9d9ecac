/* A stand-in for libcuda.so.1, with the fault that BROKEN_DRIVER names: "old driver", "hidden GPU",
 * "old GPU" or "full GPU". With any other its GPU has memory and copies, but runs no kernel. */
#include <cuda.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name) {
    const char *fault = getenv("BROKEN_DRIVER");
    return fault && strcmp(fault, name) == 0;
}

CUresult cuDriverGetVersion(int *version) {
    *version = CUDA_VERSION - (has_fault("old driver") ? 1000 : 0);
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    return has_fault("hidden GPU") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_NO_DEVICE ? "no device" : "a fault";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    strncpy(name, "Broken GPU", (size_t)size);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *value = has_fault("old GPU") ? 6 : 9;
    else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *value = 0;
    else if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
        *value = 100;
    else if (attribute == CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)
        *value = 2;
    else /* sizes and clock rates */
        *value = 1 << 20;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    *bytes = (size_t)1 << 32;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    return cuDeviceTotalMem(available, 0) | cuDeviceTotalMem(total, 0);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    *(cuuint64_t *)value = 0;
    return CUDA_SUCCESS;
}

static CUresult give_handle(void **handle) {
    *handle = handle;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *primary, CUdevice device) {
    return has_fault("full GPU") ? CUDA_ERROR_OUT_OF_MEMORY : give_handle((void **)primary);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *capture) {
    *capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
    *id = 0;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
    *blocks = 1;
    return CUDA_SUCCESS;
}

static CUresult allocate(void **memory, size_t bytes) {
    return (*memory = malloc(bytes)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult release(void *memory) {
    free(memory);
    return CUDA_SUCCESS;
}

static CUresult copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return CUDA_SUCCESS;
}

static CUresult succeed(void) {
    return CUDA_SUCCESS;
}

static CUresult refuse(void) {
    return CUDA_ERROR_LAUNCH_FAILED;
}

/* The arguments that these ignore come after those that they take. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wattribute-alias"
#endif
#define AS(function, name) extern __typeof__(name)(name) __attribute__((alias(#function)))
AS(give_handle, cuStreamCreate);
AS(give_handle, cuEventCreate);
AS(give_handle, cuModuleLoadData);
AS(give_handle, cuModuleGetFunction);
AS(give_handle, cuMemPoolCreate);
AS(allocate, cuMemAlloc);
AS(allocate, cuMemHostAlloc);
AS(allocate, cuMemAllocFromPoolAsync);
AS(release, cuMemFree);
AS(release, cuMemFreeHost);
AS(release, cuMemFreeAsync);
AS(copy, cuMemcpyDtoDAsync);
AS(copy, cuMemcpyHtoDAsync);
AS(copy, cuMemcpyDtoHAsync);
AS(refuse, cuLaunchKernel);
AS(refuse, cuLaunchCooperativeKernel);
AS(refuse, cuPointerGetAttribute);
AS(succeed, cuDeviceGet);
AS(succeed, cuDevicePrimaryCtxRelease);
AS(succeed, cuCtxPushCurrent);
AS(succeed, cuCtxPopCurrent);
AS(succeed, cuCtxSynchronize);
AS(succeed, cuStreamDestroy);
AS(succeed, cuStreamQuery);
AS(succeed, cuStreamSynchronize);
AS(succeed, cuEventDestroy);
AS(succeed, cuEventRecord);
AS(succeed, cuEventSynchronize);
AS(succeed, cuModuleUnload);
AS(succeed, cuFuncSetAttribute);
AS(succeed, cuMemPoolDestroy);
AS(succeed, cuMemPoolSetAttribute);
AS(succeed, cuMemPoolTrimTo);
AS(succeed, cuMemsetD8Async);
