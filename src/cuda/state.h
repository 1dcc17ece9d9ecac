/* What a context holds of its GPU. Only this folder includes it. */
#ifndef TW_CUDA_STATE_H
#define TW_CUDA_STATE_H

#include "cuda/driver.h"
#include "cuda/gpu.h"

enum {
    TW_MAX_MODULES = 64,
    TW_KERNEL_SLOTS = 251,
    TW_MAX_SCRATCH = 64,
    TW_MAX_BOARDS = 16,
    TW_MAX_COPY_THREADS = 12
};

typedef struct tw_known_kernel {
    const tw_gpu_image *image;
    const char *name;
    CUfunction function;
} tw_known_kernel;

typedef struct tw_kept_board {
    unsigned long long stream_id;
    tw_gpu_board board;
} tw_kept_board;

/* Two pinned buffers: a thread fills or empties one while the bus works on the other. */
typedef struct tw_stage {
    uint8_t *buffers;
    CUevent copied[2];
} tw_stage;

typedef struct tw_gpu {
    const tw_driver *driver;
    tw_gpu_properties properties;
    CUdevice device;
    CUcontext primary;
    CUstream own_stream;
    CUstream side_stream; /* reaches a queue while its kernel runs, or has work of its own */
    CUstream stream;      /* of the call in progress */
    CUmemoryPool pool;
    bool borrows_pool;

    struct {
        CUdeviceptr memory;
        uint64_t held; /* the bytes of this and of those before it */
    } scratch[TW_MAX_SCRATCH];
    int scratch_count;
    uint64_t reach;    /* what all scratch together could take, */
    double reach_time; /* when the driver was last asked */

    struct {
        const tw_gpu_image *image;
        CUmodule module;
    } modules[TW_MAX_MODULES];
    int module_count;
    tw_known_kernel kernels[TW_KERNEL_SLOTS]; /* a cache, by the address of the name */

    tw_kept_board boards[TW_MAX_BOARDS];
    int board_count;
    bool joined_caller; /* whether work may still be queued on a stream of the caller's */

    tw_stage stages[TW_MAX_COPY_THREADS];
} tw_gpu;

/* Calls the driver, and has a status as its value. */
#define TW_CUDA(context, function, ...)                                                            \
    tw_driver_check(context, #function, (context)->gpu->driver->function(__VA_ARGS__))

void tw_gpu_free_stages(tw_gpu *gpu);
void tw_gpu_free_boards(tw_gpu *gpu);

#endif
