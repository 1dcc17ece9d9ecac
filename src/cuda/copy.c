/* Copies between ordinary host memory and the GPU. The driver stages such memory through pinned
 * buffers on one thread, which reaches a fraction of the bus. Large copies use several threads
 * here, each with two pinned buffers of its own. */
#include <omp.h>
#include <string.h>

#include "cuda/state.h"

/* Smaller pieces are bound by the driver's calls, and larger ones leave threads idle. */
enum { PIECE = 1 << 20 };

typedef struct {
    const tw_gpu *gpu;
    uint8_t *host;
    CUdeviceptr device;
    size_t bytes;
    bool inward;
    atomic_size_t next;
    tw_progress *progress; /* NULL unless a computation on host memory waits for the copy */
} transfer;

#define DRIVER_TRY(call)                                                                           \
    do {                                                                                           \
        CUresult result = (call);                                                                  \
        if (result != CUDA_SUCCESS)                                                                \
            return result;                                                                         \
    } while (0)

/* Returns the size of the next piece, which is 0 at the end and after a cancellation. */
static size_t take_piece(transfer *copy, size_t *offset) {
    *offset = atomic_fetch_add(&copy->next, PIECE);
    if (copy->progress && !tw_progress_report(copy->progress, 0))
        return 0;
    return *offset < copy->bytes ? TW_MIN((size_t)PIECE, copy->bytes - *offset) : 0;
}

static CUresult send_pieces(transfer *copy, const tw_stage *stage) {
    const tw_driver *driver = copy->gpu->driver;
    size_t offset;
    size_t size;
    for (size_t side = 0; (size = take_piece(copy, &offset)); side ^= 1) {
        uint8_t *buffer = stage->buffers + side * PIECE;
        DRIVER_TRY(driver->cuEventSynchronize(stage->copied[side]));
        memcpy(buffer, copy->host + offset, size);
        DRIVER_TRY(
            driver->cuMemcpyHtoDAsync(copy->device + offset, buffer, size, copy->gpu->own_stream));
        DRIVER_TRY(driver->cuEventRecord(stage->copied[side], copy->gpu->own_stream));
    }
    return CUDA_SUCCESS;
}

static CUresult receive_pieces(transfer *copy, const tw_stage *stage) {
    const tw_driver *driver = copy->gpu->driver;
    size_t offsets[2] = {0};
    size_t sizes[2] = {0};
    size_t side = 0;
    do {
        sizes[side] = take_piece(copy, &offsets[side]);
        if (sizes[side]) {
            DRIVER_TRY(driver->cuMemcpyDtoHAsync(stage->buffers + side * PIECE,
                                                 copy->device + offsets[side], sizes[side],
                                                 copy->gpu->own_stream));
            DRIVER_TRY(driver->cuEventRecord(stage->copied[side], copy->gpu->own_stream));
        }
        side ^= 1;
        if (sizes[side]) {
            DRIVER_TRY(driver->cuEventSynchronize(stage->copied[side]));
            memcpy(copy->host + offsets[side], stage->buffers + side * PIECE, sizes[side]);
        }
    } while (sizes[side ^ 1]);
    return CUDA_SUCCESS;
}

static CUresult move_pieces(transfer *copy, const tw_stage *stage) {
    DRIVER_TRY(copy->gpu->driver->cuCtxPushCurrent(copy->gpu->primary));
    CUresult moved = copy->inward ? send_pieces(copy, stage) : receive_pieces(copy, stage);
    CUcontext popped;
    copy->gpu->driver->cuCtxPopCurrent(&popped);
    return moved;
}

static tw_status prepare_stage(tw_context *context, tw_stage *stage) {
    for (int side = 0; side < 2; side++)
        if (!stage->copied[side])
            TW_TRY(TW_CUDA(context, cuEventCreate, &stage->copied[side], CU_EVENT_DISABLE_TIMING));
    if (stage->buffers)
        return TW_OK;
    return TW_CUDA(context, cuMemHostAlloc, (void **)&stage->buffers, (size_t)2 * PIECE, 0);
}

static tw_status copy_staged(tw_context *context, transfer *copy) {
    size_t worthwhile = copy->bytes / PIECE / 2; /* a thread needs two pieces to overlap */
    int threads = (int)TW_MIN(worthwhile, (size_t)TW_MIN(context->threads, TW_MAX_COPY_THREADS));
    for (int i = 0; i < threads; i++)
        TW_TRY(prepare_stage(context, &context->gpu->stages[i]));
    /* The threads use our own stream: the caller's may be the per-thread one, which to each of them
     * means another. */
    TW_TRY(TW_CUDA(context, cuStreamSynchronize, context->gpu->stream));
    copy->progress = context->gpu->stream == context->gpu->own_stream ? &context->progress : NULL;
    int failure = CUDA_SUCCESS;
#pragma omp parallel num_threads(threads) reduction(max : failure)
    failure = (int)move_pieces(copy, &copy->gpu->stages[omp_get_thread_num()]);
    TW_TRY(TW_CUDA(context, cuStreamSynchronize, context->gpu->own_stream));
    TW_TRY(tw_driver_check(context, "a staged copy", (CUresult)failure));
    return copy->progress ? tw_unless_cancelled(context, TW_OK) : TW_OK;
}

void tw_gpu_free_stages(tw_gpu *gpu) {
    for (int i = 0; i < TW_MAX_COPY_THREADS; i++) {
        if (gpu->stages[i].buffers)
            gpu->driver->cuMemFreeHost(gpu->stages[i].buffers);
        for (int side = 0; side < 2; side++)
            if (gpu->stages[i].copied[side])
                gpu->driver->cuEventDestroy(gpu->stages[i].copied[side]);
    }
}

tw_status tw_gpu_copy_in(tw_context *context, void *gpu, const void *host, size_t bytes) {
    if (bytes == 0)
        return TW_OK;
    if (bytes >= TW_SMALLEST_STAGED) {
        transfer copy = {context->gpu, (uint8_t *)host, (CUdeviceptr)gpu, bytes, true, 0, NULL};
        return copy_staged(context, &copy);
    }
    TW_TRY(
        TW_CUDA(context, cuMemcpyHtoDAsync, (CUdeviceptr)gpu, host, bytes, context->gpu->stream));
    return TW_CUDA(context, cuStreamSynchronize, context->gpu->stream);
}

tw_status tw_gpu_copy_out(tw_context *context, void *host, const void *gpu, size_t bytes) {
    if (bytes == 0)
        return TW_OK;
    if (bytes >= TW_SMALLEST_STAGED) {
        transfer copy = {context->gpu, host, (CUdeviceptr)gpu, bytes, false, 0, NULL};
        return copy_staged(context, &copy);
    }
    TW_TRY(
        TW_CUDA(context, cuMemcpyDtoHAsync, host, (CUdeviceptr)gpu, bytes, context->gpu->stream));
    return TW_CUDA(context, cuStreamSynchronize, context->gpu->stream);
}

static tw_status begin_user_copy(tw_context *context, const void *gpu, const void *host,
                                 size_t bytes) {
    TW_TRY(tw_enter(context));
    if (bytes && (!gpu || !host))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "one end of the copy is NULL");
    return tw_gpu_begin(context, TW_MEMORY_GPU);
}

tw_status tw_gpu_upload(tw_context *context, void *gpu, const void *host, size_t bytes) {
    TW_TRY(begin_user_copy(context, gpu, host, bytes));
    return tw_gpu_end(context, tw_gpu_copy_in(context, gpu, host, bytes));
}

tw_status tw_gpu_download(tw_context *context, void *host, const void *gpu, size_t bytes) {
    TW_TRY(begin_user_copy(context, gpu, host, bytes));
    return tw_gpu_end(context, tw_gpu_copy_out(context, host, gpu, bytes));
}
