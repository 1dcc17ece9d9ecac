#include <stdlib.h>
#include <string.h>

#include "tune/calibration.h"
#include "tune/gpu/arguments.h"

extern const tw_gpu_image tw_image_tune_probes;

enum { GPU_BYTES = 1 << 29, HOST_BYTES = 1 << 26, BLOCKS_EACH = 4 };

typedef struct {
    char *gpu, *host;
    size_t bytes; /* of a copy */
    const char *kernel;
    int threads, blocks;
} subject;

static tw_status launch(tw_context *context, const subject *s, int64_t rounds) {
    const tw_gpu_kernel kernel = {&tw_image_tune_probes, s->kernel, s->threads, 0};
    const tw_probe_arguments arguments = {(uint32_t *)s->gpu, GPU_BYTES / sizeof(uint32_t), rounds};
    return tw_gpu_launch(context, &kernel, s->blocks, &arguments);
}

static tw_status run_rounds(tw_context *context, const void *s, int64_t count) {
    TW_TRY(launch(context, s, count));
    return tw_gpu_settle(context);
}

static tw_status queue_kernels(tw_context *context, const void *s, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        TW_TRY(launch(context, s, 0));
    return tw_gpu_settle(context);
}

static tw_status await_kernels(tw_context *context, const void *s, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        TW_TRY(run_rounds(context, s, 0));
    return TW_OK;
}

/* The cache is first filled with the far half of the memory, which the loads then never reach. */
static tw_status chase(tw_context *context, const void *untyped, int64_t count) {
    const subject *s = untyped;
    TW_TRY(tw_gpu_zero(context, s->gpu + GPU_BYTES / 2, GPU_BYTES / 2));
    return run_rounds(context, s, count);
}

static tw_status copy_within(tw_context *context, const void *untyped, int64_t count) {
    const subject *s = untyped;
    for (int64_t i = 0; i < count; i++)
        TW_TRY(tw_gpu_copy(context, s->gpu + s->bytes, s->gpu, s->bytes));
    return tw_gpu_settle(context);
}

static tw_status copy_there_and_back(tw_context *context, const void *untyped, int64_t count) {
    const subject *s = untyped;
    for (int64_t i = 0; i < count; i++) {
        TW_TRY(tw_gpu_copy_in(context, s->gpu, s->host, s->bytes));
        TW_TRY(tw_gpu_copy_out(context, s->host, s->gpu, s->bytes));
    }
    return TW_OK;
}

static tw_status measure_kernels(tw_context *context, subject s, tw_gpu_model *gpu) {
    double seconds;
    s.kernel = "many_chains";
    s.threads = TW_PROBE_BLOCK;
    s.blocks = BLOCKS_EACH * gpu->multiprocessors;
    TW_TRY(tw_time_probe(context, run_rounds, &s, &seconds));
    const double warps = (double)BLOCKS_EACH * TW_PROBE_BLOCK / TW_WARP / gpu->schedulers;
    gpu->issue_cycles = seconds * gpu->hertz / TW_GPU_PROBE_INSTRUCTIONS / warps;

    s.kernel = "one_chain";
    s.threads = s.blocks = 1;
    TW_TRY(tw_time_probe(context, run_rounds, &s, &seconds));
    gpu->latency_cycles = seconds * gpu->hertz / TW_GPU_PROBE_INSTRUCTIONS;
    TW_TRY(tw_time_probe(context, await_kernels, &s, &gpu->launch_seconds));
    TW_TRY(tw_time_probe(context, queue_kernels, &s, &gpu->queue_seconds));

    s.kernel = "chase";
    TW_TRY(tw_time_probe(context, chase, &s, &seconds));
    gpu->memory_cycles = seconds * gpu->hertz;
    return TW_OK;
}

static tw_status measure(tw_context *context, char *host, tw_gpu_model *gpu) {
    subject s = {.host = host, .bytes = GPU_BYTES / 2};
    TW_TRY(tw_gpu_scratch(context, GPU_BYTES, &s.gpu));
    TW_TRY(tw_gpu_zero(context, s.gpu, GPU_BYTES));
    TW_TRY(measure_kernels(context, s, gpu));
    double seconds;
    TW_TRY(tw_time_probe(context, copy_within, &s, &seconds));
    gpu->memory_bytes_per_second = 2 * (double)s.bytes / seconds;
    s.bytes = HOST_BYTES;
    TW_TRY(tw_time_probe(context, copy_there_and_back, &s, &seconds));
    gpu->bus_bytes_per_second = 2 * (double)s.bytes / seconds;
    s.bytes = TW_SMALLEST_STAGED / 2;
    TW_TRY(tw_time_probe(context, copy_there_and_back, &s, &seconds));
    gpu->unstaged_bytes_per_second = 2 * (double)s.bytes / seconds;
    return TW_OK;
}

tw_status tw_calibrate_gpu(tw_context *context, tw_gpu_model *gpu) {
    if (tw_gpu_describe(context)->cold_start_seconds > 0)
        gpu->start_seconds = tw_gpu_describe(context)->cold_start_seconds;
    TW_TRY(tw_gpu_begin(context, TW_MEMORY_HOST));
    char *host = tw_aligned_zeros(HOST_BYTES);
    const tw_status status =
        tw_gpu_end(context, host ? measure(context, host, gpu) : TW_OUT_OF_MEMORY(context));
    free(host);
    return status;
}
