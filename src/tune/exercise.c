#include "tune/exercise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double tw_spread_scale(int index) {
    const double golden_ratio = 0.6180339887498949;
    return fmod(0.5 + index * golden_ratio, 1);
}

tw_exercise tw_exercise_of(tw_context *context, const tw_operation *operation, tw_device device,
                           double scale, uint64_t seed) {
    return (tw_exercise){context, operation,
                         device,  device == TW_DEVICE_CUDA ? TW_MEMORY_GPU : TW_MEMORY_HOST,
                         scale,   .random = tw_random(&seed)};
}

void tw_drop_exercise(tw_exercise *exercise) {
    char message[TW_MESSAGE_SIZE]; /* of the failure that may have ended the exercise */
    memcpy(message, exercise->context->message, sizeof message);
    while (exercise->block_count--) {
        void *start = exercise->blocks[exercise->block_count].start;
        if (exercise->blocks[exercise->block_count].on_gpu)
            tw_gpu_free(exercise->context, start);
        else
            free(start);
    }
    memcpy(exercise->context->message, message, sizeof message);
}

double tw_draw_work(const tw_exercise *exercise, double least, double most_on_cpu,
                    double most_on_gpu) {
    const double most = exercise->device == TW_DEVICE_CUDA ? most_on_gpu : most_on_cpu;
    return least * pow(most / least, exercise->scale);
}

int64_t tw_draw_between(tw_exercise *exercise, double least, double most) {
    return llround(least * pow(fmax(most / least, 1), tw_random_fraction(&exercise->random)));
}

static tw_status take(tw_exercise *exercise, size_t bytes, bool on_gpu, void *pointer) {
    void *start = NULL;
    if (exercise->block_count == TW_MAX_EXERCISE_BLOCKS)
        return TW_OUT_OF_MEMORY(exercise->context);
    if (on_gpu)
        TW_TRY(tw_gpu_alloc(exercise->context, bytes, &start));
    else if (!(start = calloc(bytes + 1, 1)))
        return TW_OUT_OF_MEMORY(exercise->context);
    exercise->blocks[exercise->block_count].start = start;
    exercise->blocks[exercise->block_count++].on_gpu = on_gpu;
    memcpy(pointer, &start, sizeof start);
    return TW_OK;
}

tw_status tw_exercise_host(tw_exercise *exercise, size_t bytes, void *pointer) {
    return take(exercise, bytes, false, pointer);
}

tw_status tw_exercise_output(tw_exercise *exercise, size_t bytes, void *pointer) {
    return take(exercise, bytes, exercise->memory == TW_MEMORY_GPU, pointer);
}

tw_status tw_exercise_place(tw_exercise *exercise, size_t bytes, void *pointer) {
    void *host;
    void *gpu;
    memcpy(&host, pointer, sizeof host);
    if (!host || exercise->memory == TW_MEMORY_HOST)
        return TW_OK;
    TW_TRY(take(exercise, bytes, true, &gpu));
    memcpy(pointer, &gpu, sizeof gpu);
    return tw_gpu_upload(exercise->context, gpu, host, bytes);
}
