/* The GPU as operations see it. No CUDA type appears here, so their host code compiles in any
 * build.
 *
 * A call brackets its GPU work with tw_gpu_begin and tw_gpu_end. Everything between them is ordered
 * on one stream, and scratch memory lasts until the end unless it is released earlier. */
#ifndef TW_CUDA_GPU_H
#define TW_CUDA_GPU_H

#include "core/context.h"
#include "cuda/board.h"
#include "cuda/queue.h"

typedef struct tw_gpu_properties {
    char name[128];
    int capability;
    int multiprocessors;
    int registers;    /* of one multiprocessor */
    int shared_bytes; /* the most that a block may have */
    int clock_khz;
    int cache_bytes;
    int memory_khz, memory_bits;
    int singles_per_double; /* instructions in the same time */
    uint64_t bytes;
    double cold_start_seconds; /* 0 if the process had the GPU running */
} tw_gpu_properties;

/* The fatbin of one .cu file; cmake/cuda.cmake defines it. */
typedef struct tw_gpu_image {
    const unsigned char *fatbin;
} tw_gpu_image;

/* What the compiler gave a kernel for each compute capability, and then zeros. cmake/cuda.cmake
 * defines such an array for every kernel; without nvcc its address is NULL. */
typedef struct tw_gpu_usage {
    int capability, registers;
} tw_gpu_usage;
#define TW_DECLARE_USAGE(name) extern const tw_gpu_usage(name)[] __attribute__((weak));

/* From this many bytes on, several threads stage a copy between host and GPU. */
enum { TW_SMALLEST_STAGED = 4 << 20 };

/* A kernel that takes shared memory at its launch declares no more than this itself. */
enum { TW_DECLARED_SHARED_BYTES = 4096 };

/* A kernel takes one argument, a struct, by value. */
typedef struct tw_gpu_kernel {
    const tw_gpu_image *image;
    const char *name; /* a constant: the kernel is remembered by its address */
    int threads;      /* of a block */
    int shared_bytes; /* of a block, beyond those that the kernel declares */
} tw_gpu_kernel;

/* Whether some part of the process has started a GPU. Asking starts nothing. */
bool tw_gpu_is_running(int index);

/* Whether there is no driver or it shows no GPU, as opposed to one that cannot be used. */
bool tw_gpu_is_absent(void);

/* Starts the context's GPU, unless it is started. */
tw_status tw_gpu_start(tw_context *context);
/* The same for a context that shares the pool of a started one, and is stopped before it. */
tw_status tw_gpu_start_beside(tw_context *context, const tw_context *owner);
void tw_gpu_stop(tw_context *context);

/* These need a started GPU. */
const tw_gpu_properties *tw_gpu_describe(const tw_context *context);
uint64_t tw_gpu_pool_peak(const tw_context *context);
/* The bytes of scratch that the call may still take, within the budget and what is free. */
uint64_t tw_gpu_room(tw_context *context);

/* Work on GPU memory joins the caller's stream; work on host memory has a stream of its own. */
tw_status tw_gpu_begin(tw_context *context, tw_memory memory);
/* Follows every successful tw_gpu_begin, and passes `status` on. It never waits for the caller's
 * stream. */
tw_status tw_gpu_end(tw_context *context, tw_status status);

/* Waits for the work queued so far, unless it is on the caller's stream and is not timed. */
tw_status tw_gpu_settle(tw_context *context);

/* Waits for it in any case. */
tw_status tw_gpu_wait(tw_context *context);

/* Exchanges the call's stream with a second one, whose work runs beside it in no order. A call that
 * does so waits for each before it relies on its work in the other. It changes back, with the
 * second at rest, before it releases scratch or runs a queue. */
void tw_gpu_swap_streams(tw_context *context);

/* Memory from the context's pool, within its budget. `pointer` is the address of a pointer of any
 * type. */
tw_status tw_gpu_scratch(tw_context *context, size_t bytes, void *pointer);
/* Returns to the pool all scratch taken since the mark. Work already queued may still use it. */
int tw_gpu_scratch_mark(const tw_context *context);
void tw_gpu_scratch_release(tw_context *context, int mark);

/* A board with room for `words`, for the next launch alone. */
tw_status tw_gpu_lend_board(tw_context *context, int64_t words, tw_gpu_board *board);

/* Refuses a pointer that kernels cannot use: touching it would break CUDA for the whole process. */
tw_status tw_gpu_check_pointer(tw_context *context, const char *name, const void *pointer);

tw_status tw_gpu_zero(tw_context *context, void *memory, size_t bytes);
tw_status tw_gpu_copy(tw_context *context, void *to, const void *from, size_t bytes);
/* On return `host` may be reused. */
tw_status tw_gpu_copy_in(tw_context *context, void *gpu, const void *host, size_t bytes);
/* On return the bytes have arrived. */
tw_status tw_gpu_copy_out(tw_context *context, void *host, const void *gpu, size_t bytes);

tw_status tw_gpu_launch(tw_context *context, const tw_gpu_kernel *kernel, int64_t blocks,
                        const void *argument);

/* All blocks run at once, so they may wait for each other. Fails if they do not fit. */
tw_status tw_gpu_launch_together(tw_context *context, const tw_gpu_kernel *kernel, int blocks,
                                 const void *argument);

/* Runs a kernel whose warps draw `tickets` pieces of work from a queue, and waits for it, reporting
 * progress. `queue` is the field of `argument` that gets the queue. At most `blocks_per_sm` blocks
 * go to each multiprocessor, or as many as fit if that is 0. A cancelled run ends early with TW_OK.
 */
tw_status tw_gpu_run_queue(tw_context *context, const tw_gpu_kernel *kernel, int blocks_per_sm,
                           uint32_t tickets, const void *argument, tw_gpu_queue **queue);

#endif
