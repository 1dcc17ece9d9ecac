/* The CUDA driver, opened at run time. Every call to it goes through one table. */
#ifndef TW_CUDA_DRIVER_H
#define TW_CUDA_DRIVER_H

#include <cuda.h>

#include "core/context.h"

#define TW_DRIVER_FUNCTIONS(EACH)                                                                  \
    EACH(cuInit)                                                                                   \
    EACH(cuDriverGetVersion)                                                                       \
    EACH(cuGetErrorString)                                                                         \
    EACH(cuDeviceGetCount)                                                                         \
    EACH(cuDeviceGet)                                                                              \
    EACH(cuDeviceGetName)                                                                          \
    EACH(cuDeviceGetAttribute)                                                                     \
    EACH(cuDeviceTotalMem)                                                                         \
    EACH(cuDevicePrimaryCtxRetain)                                                                 \
    EACH(cuDevicePrimaryCtxRelease)                                                                \
    EACH(cuCtxPushCurrent)                                                                         \
    EACH(cuCtxPopCurrent)                                                                          \
    EACH(cuCtxSynchronize)                                                                         \
    EACH(cuStreamGetId)                                                                            \
    EACH(cuStreamIsCapturing)                                                                      \
    EACH(cuStreamCreate)                                                                           \
    EACH(cuStreamDestroy)                                                                          \
    EACH(cuStreamQuery)                                                                            \
    EACH(cuStreamSynchronize)                                                                      \
    EACH(cuEventCreate)                                                                            \
    EACH(cuEventDestroy)                                                                           \
    EACH(cuEventRecord)                                                                            \
    EACH(cuEventSynchronize)                                                                       \
    EACH(cuModuleLoadData)                                                                         \
    EACH(cuModuleUnload)                                                                           \
    EACH(cuModuleGetFunction)                                                                      \
    EACH(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                              \
    EACH(cuFuncSetAttribute)                                                                       \
    EACH(cuLaunchKernel)                                                                           \
    EACH(cuLaunchCooperativeKernel)                                                                \
    EACH(cuMemGetInfo)                                                                             \
    EACH(cuMemAlloc)                                                                               \
    EACH(cuMemFree)                                                                                \
    EACH(cuMemHostAlloc)                                                                           \
    EACH(cuMemFreeHost)                                                                            \
    EACH(cuMemPoolCreate)                                                                          \
    EACH(cuMemPoolDestroy)                                                                         \
    EACH(cuMemPoolSetAttribute)                                                                    \
    EACH(cuMemPoolGetAttribute)                                                                    \
    EACH(cuMemPoolTrimTo)                                                                          \
    EACH(cuMemAllocFromPoolAsync)                                                                  \
    EACH(cuMemFreeAsync)                                                                           \
    EACH(cuMemsetD8Async)                                                                          \
    EACH(cuMemcpyDtoDAsync)                                                                        \
    EACH(cuMemcpyHtoDAsync)                                                                        \
    EACH(cuMemcpyDtoHAsync)                                                                        \
    EACH(cuPointerGetAttribute)

/* cuda.h maps names to versioned ones, as cuMemAlloc to cuMemAlloc_v2; the fields follow suit. */
typedef struct tw_driver {
#define TW_DRIVER_FIELD(name) __typeof__(name) *(name);
    TW_DRIVER_FUNCTIONS(TW_DRIVER_FIELD)
#undef TW_DRIVER_FIELD
} tw_driver;

/* Opens and initialises the driver on first use. The table lasts as long as the process. */
tw_status tw_driver_open(tw_context *context, const tw_driver **driver);

/* Turns the result of a driver call into a status and a message. */
tw_status tw_driver_check(tw_context *context, const char *call, CUresult result);

#endif
