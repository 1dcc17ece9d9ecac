/* A context's life and settings. */
#include <omp.h>
#include <stdlib.h>

#include "api/catalogue.h"
#include "cuda/gpu.h"
#include "tune/twin.h"

const char *tw_version(void) {
    return TW_VERSION;
}

tw_context *tw_create(void) {
    tw_context *context = calloc(1, sizeof *context);
    tw_planner *planner = calloc(1, sizeof *planner);
    if (!context || !planner) {
        free(context);
        free(planner);
        return NULL;
    }
    context->planner = planner;
    context->isa = tw_detect_isa();
    tw_set_threads(context, 0);
    tw_open_tuning(context, tw_operations, tw_gpu_architectures);
    return context;
}

void tw_destroy(tw_context *context) {
    if (!context)
        return;
    tw_free_twin(context);
    tw_gpu_stop(context);
    free(context->cigar_text);
    free(context->cigar_offsets);
    tw_close_tuning(&context->planner->tuning);
    free(context->planner->candidates);
    free(context->planner);
    free(context);
}

const char *tw_message(const tw_context *context) {
    return context ? context->message : "the context is NULL";
}

tw_status tw_set_device(tw_context *context, tw_device device, int gpu) {
    TW_TRY(tw_enter(context));
    if ((unsigned)device > TW_DEVICE_CUDA || gpu < 0)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "no such device: kind %d, number %d", device,
                       gpu);
    int earlier_gpu = context->gpu_index;
    if (device != TW_DEVICE_CPU) {
        if (context->gpu && gpu != earlier_gpu)
            return TW_FAIL(context, TW_ERROR_ARGUMENT,
                           "this context has started GPU %d; make another for GPU %d", earlier_gpu,
                           gpu);
        context->gpu_index = gpu;
        context->gpu_problem[0] = '\0';
    }
    tw_status status = device == TW_DEVICE_CUDA ? tw_gpu_start(context) : TW_OK;
    if (status == TW_OK) {
        context->device = device;
    } else {
        context->gpu_index = earlier_gpu;
        context->gpu_problem[0] = '\0';
    }
    return status;
}

tw_status tw_set_gpu_memory(tw_context *context, uint64_t bytes) {
    TW_TRY(tw_enter(context));
    context->gpu_budget = bytes;
    return TW_OK;
}

tw_status tw_set_threads(tw_context *context, int threads) {
    TW_TRY(tw_enter(context));
    if (threads < 0 || threads > TW_MAX_THREADS)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "threads must be from 0 to %d, not %d",
                       TW_MAX_THREADS, threads);
    context->threads = threads ? threads : TW_MIN(omp_get_max_threads(), TW_MAX_THREADS);
    context->team = 0;
    return TW_OK;
}

tw_status tw_set_stream(tw_context *context, void *stream) {
    TW_TRY(tw_enter(context));
    context->stream = stream;
    return TW_OK;
}

tw_status tw_set_progress(tw_context *context, tw_progress_callback callback, void *user) {
    TW_TRY(tw_enter(context));
    context->progress.callback = callback;
    context->progress.user = user;
    return TW_OK;
}
