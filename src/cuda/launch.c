/* Finding kernels in the embedded images, launching them, and watching a queue drain. */
#include <stddef.h>
#include <time.h>

#include "cuda/state.h"

static tw_status load_kernel(tw_context *context, const tw_gpu_kernel *kernel,
                             CUfunction *function) {
    tw_gpu *gpu = context->gpu;
    int slot = 0;
    while (slot < gpu->module_count && gpu->modules[slot].image != kernel->image)
        slot++;
    if (slot == TW_MAX_MODULES)
        return TW_FAIL(context, TW_ERROR_LIMIT, "over %d GPU modules", TW_MAX_MODULES);
    if (slot == gpu->module_count) {
        TW_TRY(
            TW_CUDA(context, cuModuleLoadData, &gpu->modules[slot].module, kernel->image->fatbin));
        gpu->modules[gpu->module_count++].image = kernel->image;
    }
    return TW_CUDA(context, cuModuleGetFunction, function, gpu->modules[slot].module, kernel->name);
}

static tw_status find_kernel(tw_context *context, const tw_gpu_kernel *kernel,
                             CUfunction *function) {
    tw_known_kernel *known = &context->gpu->kernels[(uintptr_t)kernel->name % TW_KERNEL_SLOTS];
    if (known->name != kernel->name || known->image != kernel->image) {
        TW_TRY(load_kernel(context, kernel, function));
        if (kernel->shared_bytes)
            TW_TRY(TW_CUDA(context, cuFuncSetAttribute, *function,
                           CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                           context->gpu->properties.shared_bytes - TW_DECLARED_SHARED_BYTES));
        *known = (tw_known_kernel){kernel->image, kernel->name, *function};
    }
    *function = known->function;
    return TW_OK;
}

tw_status tw_gpu_launch(tw_context *context, const tw_gpu_kernel *kernel, int64_t blocks,
                        const void *argument) {
    if (blocks > INT32_MAX)
        return TW_FAIL(context, TW_ERROR_LIMIT, "the job is too large for this device");
    CUfunction function;
    void *arguments[] = {(void *)argument};
    TW_TRY(find_kernel(context, kernel, &function));
    return TW_CUDA(context, cuLaunchKernel, function, (unsigned)blocks, 1, 1,
                   (unsigned)kernel->threads, 1, 1, (unsigned)kernel->shared_bytes,
                   context->gpu->stream, arguments, NULL);
}

tw_status tw_gpu_launch_together(tw_context *context, const tw_gpu_kernel *kernel, int blocks,
                                 const void *argument) {
    CUfunction function;
    void *arguments[] = {(void *)argument};
    TW_TRY(find_kernel(context, kernel, &function));
    return TW_CUDA(context, cuLaunchCooperativeKernel, function, (unsigned)blocks, 1, 1,
                   (unsigned)kernel->threads, 1, 1, (unsigned)kernel->shared_bytes,
                   context->gpu->stream, arguments);
}

/* Reports how far the queue has drained, and closes it if the call is cancelled. */
static tw_status look_at_queue(tw_context *context, CUdeviceptr queue, uint32_t tickets) {
    CUstream side = context->gpu->side_stream;
    tw_gpu_queue seen = {0};
    TW_TRY(TW_CUDA(context, cuMemcpyDtoHAsync, &seen, queue, sizeof seen, side));
    TW_TRY(TW_CUDA(context, cuStreamSynchronize, side));
    if (tw_progress_report(&context->progress, (double)seen.finished / tickets))
        return TW_OK;
    /* A copy, because a memset may be a kernel, which would wait for room on the GPU. */
    const uint32_t closed = TW_MAX_TICKETS;
    TW_TRY(TW_CUDA(context, cuMemcpyHtoDAsync, queue + offsetof(tw_gpu_queue, next), &closed,
                   sizeof closed, side));
    return TW_CUDA(context, cuStreamSynchronize, side);
}

static tw_status watch_queue(tw_context *context, CUdeviceptr queue, uint32_t tickets) {
    const double look_interval = 0.01;
    const struct timespec nap = {0, 100000};
    tw_gpu *gpu = context->gpu;
    double start = tw_now();
    double next_look = start + look_interval;
    while (context->progress.callback && !tw_progress_cancelled(&context->progress) &&
           gpu->driver->cuStreamQuery(gpu->stream) == CUDA_ERROR_NOT_READY) {
        double now = tw_now();
        if (now > next_look) {
            TW_TRY(look_at_queue(context, queue, tickets));
            next_look = now + look_interval;
        } else if (now > start + look_interval) { /* a nap would show in a short kernel's time */
            nanosleep(&nap, NULL);
        }
    }
    return TW_CUDA(context, cuStreamSynchronize, gpu->stream);
}

tw_status tw_gpu_run_queue(tw_context *context, const tw_gpu_kernel *kernel, int blocks_per_sm,
                           uint32_t tickets, const void *argument, tw_gpu_queue **queue) {
    CUfunction function;
    int resident = 0;
    TW_TRY(find_kernel(context, kernel, &function));
    TW_TRY(TW_CUDA(context, cuOccupancyMaxActiveBlocksPerMultiprocessor, &resident, function,
                   kernel->threads, (size_t)kernel->shared_bytes));
    if (blocks_per_sm)
        resident = TW_MIN(resident, blocks_per_sm);
    int64_t room = (int64_t)resident * context->gpu->properties.multiprocessors;
    int64_t needed = TW_CEIL_DIV((int64_t)tickets, kernel->threads / TW_WARP);

    int mark = tw_gpu_scratch_mark(context);
    TW_TRY(tw_gpu_scratch(context, sizeof **queue, queue));
    TW_TRY(tw_gpu_zero(context, *queue, sizeof **queue));
    if (context->progress.callback) /* the side stream must find the queue allocated and empty */
        TW_TRY(TW_CUDA(context, cuStreamSynchronize, context->gpu->stream));
    TW_TRY(tw_gpu_launch(context, kernel, TW_MIN(room, needed), argument));
    TW_TRY(watch_queue(context, (CUdeviceptr)*queue, tickets));
    tw_gpu_scratch_release(context, mark);
    return TW_OK;
}
