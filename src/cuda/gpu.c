/* Starting and stopping a GPU, and the bracket around a call. */
#include <stdlib.h>
#include <string.h>

#include "cuda/state.h"

enum { OLDEST_CAPABILITY = 75 };

static tw_status read_properties(tw_context *context) {
    tw_gpu_properties *properties = &context->gpu->properties;
    CUdevice device = context->gpu->device;
    int major = 0;
    int minor = 0;
    const struct {
        int *value;
        CUdevice_attribute attribute;
    } wanted[] = {
        {&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {&properties->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&properties->registers, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR},
        {&properties->shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
        {&properties->clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
        {&properties->cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
        {&properties->memory_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
        {&properties->memory_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
        {&properties->singles_per_double,
         CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO},
    };
    for (int i = 0; i < TW_COUNT(wanted); i++)
        TW_TRY(
            TW_CUDA(context, cuDeviceGetAttribute, wanted[i].value, wanted[i].attribute, device));
    size_t bytes = 0;
    TW_TRY(TW_CUDA(context, cuDeviceTotalMem, &bytes, device));
    properties->bytes = bytes;
    properties->capability = 10 * major + minor;
    return TW_CUDA(context, cuDeviceGetName, properties->name, sizeof properties->name, device);
}

static tw_status create_streams_and_pool(tw_context *context) {
    tw_gpu *gpu = context->gpu;
    TW_TRY(TW_CUDA(context, cuStreamCreate, &gpu->own_stream, CU_STREAM_NON_BLOCKING));
    TW_TRY(TW_CUDA(context, cuStreamCreate, &gpu->side_stream, CU_STREAM_NON_BLOCKING));
    if (gpu->borrows_pool)
        return TW_OK;
    CUmemPoolProps pool = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                           .location = {CU_MEM_LOCATION_TYPE_DEVICE, context->gpu_index}};
    TW_TRY(TW_CUDA(context, cuMemPoolCreate, &gpu->pool, &pool));
    /* Between calls the pool keeps this much, and leaves the rest to the program around us. */
    cuuint64_t kept = gpu->properties.bytes / 8;
    TW_TRY(TW_CUDA(context, cuMemPoolSetAttribute, gpu->pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                   &kept));
    /* A pool's first allocation takes milliseconds, which belong to the start. */
    gpu->stream = gpu->own_stream;
    TW_TRY(TW_CUDA(context, cuMemAllocFromPoolAsync, &gpu->scratch[0].memory, 1, gpu->pool,
                   gpu->stream));
    gpu->scratch_count = 1;
    return TW_OK;
}

static tw_status open_device(tw_context *context) {
    tw_gpu *gpu = context->gpu;
    int count = 0;
    TW_TRY(tw_driver_open(context, &gpu->driver));
    TW_TRY(TW_CUDA(context, cuDeviceGetCount, &count));
    if (context->gpu_index >= count)
        return TW_FAIL(context, TW_ERROR_NO_GPU, "there is no GPU %d: the driver lists %d",
                       context->gpu_index, count);
    TW_TRY(TW_CUDA(context, cuDeviceGet, &gpu->device, context->gpu_index));
    TW_TRY(read_properties(context));
    if (gpu->properties.capability < OLDEST_CAPABILITY)
        return TW_FAIL(context, TW_ERROR_NO_GPU, "the %s is older than compute capability 7.5",
                       gpu->properties.name);
    CUcontext primary;
    TW_TRY(TW_CUDA(context, cuDevicePrimaryCtxRetain, &primary, gpu->device));
    gpu->primary = primary;
    TW_TRY(TW_CUDA(context, cuCtxPushCurrent, gpu->primary));
    return tw_gpu_end(context, create_streams_and_pool(context));
}

static tw_status start(tw_context *context, CUmemoryPool borrowed) {
    if (context->gpu)
        return TW_OK;
    if (context->gpu_problem[0])
        return TW_FAIL(context, TW_ERROR_NO_GPU, "%s", context->gpu_problem);
    context->gpu = calloc(1, sizeof *context->gpu);
    if (!context->gpu)
        return TW_OUT_OF_MEMORY(context);
    context->gpu->pool = borrowed;
    context->gpu->borrows_pool = borrowed;
    const double began = tw_now();
    const bool cold = !tw_gpu_is_running(context->gpu_index);
    tw_status status = open_device(context);
    context->gpu->properties.cold_start_seconds = cold ? tw_now() - began : 0;
    if (status != TW_OK) {
        memcpy(context->gpu_problem, context->message, sizeof context->gpu_problem);
        tw_gpu_stop(context);
    }
    return status;
}

tw_status tw_gpu_start(tw_context *context) {
    return start(context, NULL);
}

tw_status tw_gpu_start_beside(tw_context *context, const tw_context *owner) {
    return start(context, owner->gpu->pool);
}

void tw_gpu_stop(tw_context *context) {
    tw_gpu *gpu = context->gpu;
    if (gpu && gpu->primary) {
        const tw_driver *driver = gpu->driver;
        const bool pushed = driver->cuCtxPushCurrent(gpu->primary) == CUDA_SUCCESS;
        if (gpu->joined_caller) /* whose streams may be gone by now */
            driver->cuCtxSynchronize();
        tw_gpu_free_boards(gpu);
        tw_gpu_free_stages(gpu);
        for (int i = 0; i < gpu->module_count; i++)
            driver->cuModuleUnload(gpu->modules[i].module);
        if (gpu->pool && !gpu->borrows_pool)
            driver->cuMemPoolDestroy(gpu->pool);
        if (gpu->side_stream)
            driver->cuStreamDestroy(gpu->side_stream);
        if (gpu->own_stream)
            driver->cuStreamDestroy(gpu->own_stream);
        CUcontext popped;
        if (pushed)
            driver->cuCtxPopCurrent(&popped);
        driver->cuDevicePrimaryCtxRelease(gpu->device);
    }
    free(gpu);
    context->gpu = NULL;
}

const tw_gpu_properties *tw_gpu_describe(const tw_context *context) {
    return &context->gpu->properties;
}

tw_status tw_gpu_begin(tw_context *context, tw_memory memory) {
    TW_TRY(tw_gpu_start(context));
    context->gpu->joined_caller |= memory == TW_MEMORY_GPU;
    context->gpu->stream = memory == TW_MEMORY_GPU ? context->stream : context->gpu->own_stream;
    return TW_CUDA(context, cuCtxPushCurrent, context->gpu->primary);
}

tw_status tw_gpu_settle(tw_context *context) {
    tw_gpu *gpu = context->gpu;
    return gpu->stream == gpu->own_stream || context->is_timed ? tw_gpu_wait(context) : TW_OK;
}

tw_status tw_gpu_wait(tw_context *context) {
    return TW_CUDA(context, cuStreamSynchronize, context->gpu->stream);
}

void tw_gpu_swap_streams(tw_context *context) {
    tw_gpu *gpu = context->gpu;
    CUstream other = gpu->side_stream;
    gpu->side_stream = gpu->stream;
    gpu->stream = other;
}

tw_status tw_gpu_end(tw_context *context, tw_status status) {
    tw_gpu *gpu = context->gpu;
    tw_gpu_scratch_release(context, 0);
    /* The pool gives back what it may not keep only when a stream is waited for. */
    if (gpu->own_stream && gpu->stream == gpu->own_stream)
        gpu->driver->cuStreamSynchronize(gpu->own_stream);
    CUcontext popped;
    gpu->driver->cuCtxPopCurrent(&popped);
    return status;
}
