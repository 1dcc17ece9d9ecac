/* GPU memory: pooled scratch for calls, and plain allocations for users. */
#include <inttypes.h>
#include <string.h>

#include "cuda/state.h"

/* Kernels read whole aligned blocks of 16 bytes, and the driver refuses an empty allocation. */
static size_t padded(size_t bytes) {
    return bytes > SIZE_MAX - 16 ? bytes : (bytes / 16 + 1) * 16;
}

static uint64_t held(const tw_gpu *gpu) {
    return gpu->scratch_count ? gpu->scratch[gpu->scratch_count - 1].held : 0;
}

/* What is free, less a margin for kernels and other programs, and what the pool has to spare. If
 * the driver does not say, allocations will. */
static uint64_t ask_for_room(const tw_gpu *gpu) {
    const tw_driver *driver = gpu->driver;
    size_t available;
    size_t total;
    cuuint64_t reserved;
    cuuint64_t used;
    CUcontext popped;
    if (driver->cuCtxPushCurrent(gpu->primary))
        return gpu->properties.bytes;
    const bool known =
        !driver->cuMemGetInfo(&available, &total) &&
        !driver->cuMemPoolGetAttribute(gpu->pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
                                       &reserved) &&
        !driver->cuMemPoolGetAttribute(gpu->pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used);
    driver->cuCtxPopCurrent(&popped);
    return known ? available - available / 8 + reserved - TW_MIN(used, reserved)
                 : gpu->properties.bytes;
}

uint64_t tw_gpu_room(tw_context *context) {
    const double fresh_seconds = 0.1; /* asking takes as long as a small call */
    tw_gpu *gpu = context->gpu;
    if (!gpu->reach || tw_now() > gpu->reach_time + fresh_seconds) {
        gpu->reach = held(gpu) + ask_for_room(gpu);
        gpu->reach_time = tw_now();
    }
    const uint64_t most =
        TW_MIN(gpu->reach, context->gpu_budget ? context->gpu_budget : UINT64_MAX);
    return most - TW_MIN(held(gpu), most);
}

tw_status tw_gpu_scratch(tw_context *context, size_t bytes, void *pointer) {
    tw_gpu *gpu = context->gpu;
    if (gpu->scratch_count == TW_MAX_SCRATCH)
        return TW_FAIL(context, TW_ERROR_LIMIT, "a call holds over %d GPU buffers", TW_MAX_SCRATCH);
    const uint64_t total = held(gpu) + padded(bytes);
    if (context->gpu_budget && total > context->gpu_budget)
        return TW_FAIL(context, TW_ERROR_MEMORY,
                       "out of GPU memory: the job needs more than the budget of %" PRIu64 " bytes",
                       context->gpu_budget);
    CUdeviceptr memory = 0;
    const tw_status status =
        TW_CUDA(context, cuMemAllocFromPoolAsync, &memory, padded(bytes), gpu->pool, gpu->stream);
    if (status != TW_OK) {
        gpu->reach = 0;
        return status;
    }
    gpu->scratch[gpu->scratch_count].memory = memory;
    gpu->scratch[gpu->scratch_count++].held = total;
    memcpy(pointer, &memory, sizeof memory);
    return TW_OK;
}

int tw_gpu_scratch_mark(const tw_context *context) {
    return context->gpu->scratch_count;
}

void tw_gpu_scratch_release(tw_context *context, int mark) {
    tw_gpu *gpu = context->gpu;
    while (gpu->scratch_count > mark)
        gpu->driver->cuMemFreeAsync(gpu->scratch[--gpu->scratch_count].memory, gpu->stream);
}

uint64_t tw_gpu_pool_peak(const tw_context *context) {
    cuuint64_t bytes = 0;
    context->gpu->driver->cuMemPoolGetAttribute(context->gpu->pool,
                                                CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, &bytes);
    return bytes;
}

tw_status tw_gpu_check_pointer(tw_context *context, const char *name, const void *pointer) {
    CUdeviceptr mapped = 0;
    if (context->gpu->driver->cuPointerGetAttribute(&mapped, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                                    (CUdeviceptr)pointer) != CUDA_SUCCESS)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s are not in the memory of GPU %d", name,
                       context->gpu_index);
    return TW_OK;
}

tw_status tw_gpu_zero(tw_context *context, void *memory, size_t bytes) {
    return TW_CUDA(context, cuMemsetD8Async, (CUdeviceptr)memory, 0, bytes, context->gpu->stream);
}

tw_status tw_gpu_copy(tw_context *context, void *to, const void *from, size_t bytes) {
    return TW_CUDA(context, cuMemcpyDtoDAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes,
                   context->gpu->stream);
}

tw_status tw_gpu_alloc(tw_context *context, size_t bytes, void **memory) {
    TW_TRY(tw_enter(context));
    if (!memory)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the place for the pointer is NULL");
    *memory = NULL;
    TW_TRY(tw_gpu_begin(context, TW_MEMORY_GPU));
    const tw_driver *driver = context->gpu->driver;
    CUdeviceptr address = 0;
    CUresult result = driver->cuMemAlloc(&address, padded(bytes));
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        driver->cuMemPoolTrimTo(context->gpu->pool, 0);
        result = driver->cuMemAlloc(&address, padded(bytes));
    }
    memcpy(memory, &address, sizeof address);
    return tw_gpu_end(context, tw_driver_check(context, "cuMemAlloc", result));
}

tw_status tw_gpu_free(tw_context *context, void *memory) {
    TW_TRY(tw_enter(context));
    if (!memory)
        return TW_OK;
    TW_TRY(tw_gpu_begin(context, TW_MEMORY_GPU));
    return tw_gpu_end(context, TW_CUDA(context, cuMemFree, (CUdeviceptr)memory));
}
