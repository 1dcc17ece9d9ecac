/* Stands in for this folder in a build without nvcc. The GPU never starts, so the functions that
 * need a started one are here only for the linker. */
#include "cuda/gpu.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static tw_status absent(tw_context *context) {
    TW_TRY(tw_enter(context));
    return TW_FAIL(context, TW_ERROR_NO_GPU,
                   "this build has no GPU kernels: it was made without nvcc");
}

bool tw_gpu_is_running(int index) {
    return false;
}
bool tw_gpu_is_absent(void) {
    return true;
}
int tw_gpu_count(void) {
    return 0;
}
tw_status tw_gpu_start_beside(tw_context *context, const tw_context *owner) {
    return absent(context);
}
uint64_t tw_gpu_room(tw_context *context) {
    return 0;
}
tw_status tw_gpu_start(tw_context *context) {
    const tw_status status = absent(context);
    if (context)
        memcpy(context->gpu_problem, context->message, sizeof context->gpu_problem);
    return status;
}
void tw_gpu_stop(tw_context *context) {}
const tw_gpu_properties *tw_gpu_describe(const tw_context *context) {
    return NULL;
}
uint64_t tw_gpu_pool_peak(const tw_context *context) {
    return 0;
}
tw_status tw_gpu_begin(tw_context *context, tw_memory memory) {
    return absent(context);
}
tw_status tw_gpu_end(tw_context *context, tw_status status) {
    return status;
}
tw_status tw_gpu_settle(tw_context *context) {
    return absent(context);
}
tw_status tw_gpu_wait(tw_context *context) {
    return absent(context);
}
void tw_gpu_swap_streams(tw_context *context) {}
tw_status tw_gpu_scratch(tw_context *context, size_t bytes, void *pointer) {
    return absent(context);
}
int tw_gpu_scratch_mark(const tw_context *context) {
    return 0;
}
void tw_gpu_scratch_release(tw_context *context, int mark) {}
tw_status tw_gpu_lend_board(tw_context *context, int64_t words, tw_gpu_board *board) {
    return absent(context);
}
tw_status tw_gpu_check_pointer(tw_context *context, const char *name, const void *pointer) {
    return absent(context);
}
tw_status tw_gpu_zero(tw_context *context, void *memory, size_t bytes) {
    return absent(context);
}
tw_status tw_gpu_copy(tw_context *context, void *to, const void *from, size_t bytes) {
    return absent(context);
}
tw_status tw_gpu_copy_in(tw_context *context, void *gpu, const void *host, size_t bytes) {
    return absent(context);
}
tw_status tw_gpu_copy_out(tw_context *context, void *host, const void *gpu, size_t bytes) {
    return absent(context);
}
tw_status tw_gpu_launch(tw_context *context, const tw_gpu_kernel *kernel, int64_t blocks,
                        const void *argument) {
    return absent(context);
}
tw_status tw_gpu_launch_together(tw_context *context, const tw_gpu_kernel *kernel, int blocks,
                                 const void *argument) {
    return absent(context);
}
tw_status tw_gpu_run_queue(tw_context *context, const tw_gpu_kernel *kernel, int blocks_per_sm,
                           uint32_t tickets, const void *argument, tw_gpu_queue **queue) {
    return absent(context);
}
tw_status tw_gpu_alloc(tw_context *context, size_t bytes, void **memory) {
    return absent(context);
}
tw_status tw_gpu_free(tw_context *context, void *memory) {
    return memory ? absent(context) : tw_enter(context);
}
tw_status tw_gpu_upload(tw_context *context, void *gpu, const void *host, size_t bytes) {
    return absent(context);
}
tw_status tw_gpu_download(tw_context *context, void *host, const void *gpu, size_t bytes) {
    return absent(context);
}

/* NOLINTEND(misc-unused-parameters) */
