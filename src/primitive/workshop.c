#include "primitive/workshop.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/gpu.h"

static bool on_gpu(const tw_workshop *workshop) {
    return workshop->device == TW_DEVICE_CUDA;
}

tw_status tw_open_workshop(tw_context *context, tw_device device, tw_memory memory,
                           tw_workshop *workshop) {
    *workshop = (tw_workshop){.context = context, .device = device};
    return on_gpu(workshop) ? tw_gpu_begin(context, memory) : TW_OK;
}

tw_status tw_open_callers_workshop(tw_context *context, const tw_operation *operation,
                                   tw_memory memory, tw_workshop *workshop) {
    tw_device device = TW_DEVICE_CPU;
    if (memory == TW_MEMORY_GPU)
        TW_TRY(tw_choose_device(context, &(tw_parts){.operation = operation}, memory, 0, &device));
    return tw_open_workshop(context, device, memory, workshop);
}

tw_status tw_close_workshop(tw_workshop *workshop, tw_status status) {
    while (workshop->block_count)
        free(workshop->blocks[--workshop->block_count]);
    return on_gpu(workshop) ? tw_gpu_end(workshop->context, status) : status;
}

tw_workshop_mark tw_mark_workshop(const tw_workshop *workshop) {
    return (tw_workshop_mark){workshop->block_count,
                              on_gpu(workshop) ? tw_gpu_scratch_mark(workshop->context) : 0};
}

void tw_release_since(tw_workshop *workshop, tw_workshop_mark mark) {
    while (workshop->block_count > mark.blocks)
        free(workshop->blocks[--workshop->block_count]);
    if (on_gpu(workshop))
        tw_gpu_scratch_release(workshop->context, mark.scratch);
}

tw_status tw_take(tw_workshop *workshop, size_t bytes, void *pointer) {
    return on_gpu(workshop) ? tw_gpu_scratch(workshop->context, bytes, pointer)
                            : tw_take_host(workshop, bytes, pointer);
}

tw_status tw_take_host(tw_workshop *workshop, size_t bytes, void *pointer) {
    void *block = workshop->block_count < TW_MAX_BLOCKS ? tw_aligned_room(bytes) : NULL;
    if (!block)
        return TW_OUT_OF_MEMORY(workshop->context);
    workshop->blocks[workshop->block_count++] = block;
    memcpy(pointer, &block, sizeof block);
    return TW_OK;
}

static void *pointer_at(const void *pointer) {
    void *value;
    memcpy(&value, pointer, sizeof value);
    return value;
}

tw_status tw_take_zeros(tw_workshop *workshop, size_t bytes, void *pointer) {
    TW_TRY(tw_take(workshop, bytes, pointer));
    if (on_gpu(workshop))
        return tw_gpu_zero(workshop->context, pointer_at(pointer), bytes);
    memset(pointer_at(pointer), 0, bytes);
    return TW_OK;
}

tw_status tw_send(tw_workshop *workshop, void *to, const void *host, size_t bytes) {
    if (on_gpu(workshop))
        return tw_gpu_copy_in(workshop->context, to, host, bytes);
    memcpy(to, host, bytes);
    return TW_OK;
}

tw_status tw_fetch(tw_workshop *workshop, void *host, const void *from, size_t bytes) {
    if (on_gpu(workshop))
        return tw_gpu_copy_out(workshop->context, host, from, bytes);
    memcpy(host, from, bytes);
    return TW_OK;
}

tw_status tw_bring(tw_workshop *workshop, size_t bytes, void *pointer) {
    const void *host = pointer_at(pointer);
    if (!host || !on_gpu(workshop))
        return TW_OK;
    TW_TRY(tw_take(workshop, bytes, pointer));
    return tw_send(workshop, pointer_at(pointer), host, bytes);
}

tw_status tw_bring_home(tw_workshop *workshop, size_t bytes, void *pointer) {
    const void *device = pointer_at(pointer);
    if (!device || !on_gpu(workshop))
        return TW_OK;
    TW_TRY(tw_take_host(workshop, bytes, pointer));
    return tw_fetch(workshop, pointer_at(pointer), device, bytes);
}

static tw_cost copy_cost(const tw_context *context, double bytes, int copies) {
    const tw_gpu_model gpu = tw_machine_of(context).gpu;
    return tw_copy_cost(&gpu, bytes, copies);
}

double tw_copy_seconds(const tw_context *context, double bytes, int copies) {
    return copy_cost(context, bytes, copies).seconds;
}

void tw_record_copies(tw_context *context, tw_way way, int64_t bytes, int copies, double began) {
    tw_record_step(context, way == TW_TO_GPU ? "copy to the GPU" : "copy from the GPU",
                   TW_DEVICE_CUDA, bytes, copy_cost(context, (double)bytes, copies), began);
}
