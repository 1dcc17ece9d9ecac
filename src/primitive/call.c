#include "primitive/call.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/gpu.h"
#include "primitive/segments.h"

/* More than any memory holds, and few enough that no count of bytes overflows. */
#define MOST_ITEMS (INT64_C(1) << 48)

tw_status tw_begin_call(tw_context *context, tw_memory memory, tw_type type, int64_t count) {
    TW_TRY(tw_begin_computation(context, memory));
    if ((unsigned)type > TW_FLOAT64)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no type %d", type);
    if (count < 0 || count > MOST_ITEMS)
        return TW_FAIL(context, count < 0 ? TW_ERROR_ARGUMENT : TW_ERROR_LIMIT,
                       "the count must be from 0 to 2^48, not %" PRId64, count);
    return TW_OK;
}

static tw_status check_alignment(tw_context *context, const char *name, const void *items,
                                 int64_t size) {
    if ((uintptr_t)items & (uintptr_t)(size - 1))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s are not aligned to %" PRId64 " bytes", name,
                       size);
    return TW_OK;
}

static tw_status check_offsets(tw_context *context, int64_t length, tw_segments segments) {
    const int64_t *offsets = segments.offsets;
    TW_TRY(check_alignment(context, "the offsets", offsets, sizeof *offsets));
    if (offsets[0] != 0 || offsets[segments.count] != length)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the offsets run from %" PRId64 " to %" PRId64
                       ", but must run from 0 to the count, %" PRId64,
                       offsets[0], offsets[segments.count], length);
    for (int64_t i = 0; i < segments.count; i++)
        if (offsets[i + 1] < offsets[i])
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "the offsets fall at segment %" PRId64, i);
    return TW_OK;
}

tw_status tw_check_segments(tw_context *context, tw_memory memory, int64_t length,
                            tw_segments *segments) {
    if (!segments->offsets)
        return segments->count ? TW_FAIL(context, TW_ERROR_ARGUMENT, "the offsets are NULL")
                               : TW_OK;
    if (segments->count < (length > 0) || segments->count > MOST_ITEMS)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "%" PRId64 " items cannot be cut into %" PRId64 " segments", length,
                       segments->count);
    if (memory == TW_MEMORY_HOST)
        TW_TRY(check_offsets(context, length, *segments));
    if (segments->count <= 1)
        *segments = (tw_segments){0};
    return TW_OK;
}

tw_status tw_cut_segments(tw_context *context, tw_segments whole, int64_t first, int64_t end,
                          tw_segments *part) {
    *part = (tw_segments){0};
    const int64_t from = tw_segment_at(whole, first);
    const int64_t to = tw_segment_at(whole, end - 1);
    if (from == to)
        return TW_OK;
    int64_t *offsets = calloc((size_t)TW_MIN(to - from + 1, end - first) + 1, sizeof *offsets);
    if (!(part->offsets = offsets))
        return TW_OUT_OF_MEMORY(context);
    for (int64_t segment = from; segment <= to; segment++)
        if (whole.offsets[segment + 1] > whole.offsets[segment])
            offsets[++part->count] = TW_MIN(whole.offsets[segment + 1], end) - first;
    return TW_OK;
}

static char *pointer_to(const tw_array *array) {
    char *pointer;
    memcpy(&pointer, array->field, sizeof pointer);
    return pointer;
}

static size_t bytes_of(const tw_array *array) {
    return pointer_to(array) ? (size_t)(array->count * array->item_size) : 0;
}

static bool clash(const tw_array *output, const tw_array *other) {
    uintptr_t a = (uintptr_t)pointer_to(output);
    uintptr_t b = (uintptr_t)pointer_to(other);
    if (output == other || (a == b && output->may_be == other->field))
        return false;
    /* Of an output that is filled in part, only the first item is known to belong to it. */
    size_t a_bytes = TW_MIN(bytes_of(output), output->filled ? 1 : SIZE_MAX);
    size_t b_bytes = TW_MIN(bytes_of(other), other->filled ? 1 : SIZE_MAX);
    return a_bytes && b_bytes && a < b + b_bytes && b < a + a_bytes;
}

tw_status tw_check_arrays(tw_context *context, const tw_array *arrays) {
    for (const tw_array *array = arrays; array->name; array++) {
        if (array->required && array->count && !pointer_to(array))
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s are NULL", array->name);
        TW_TRY(check_alignment(context, array->name, pointer_to(array), array->item_size));
        for (const tw_array *other = arrays; array->output && other->name; other++)
            if (clash(array, other))
                return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s overlap %s", array->name,
                               other->name);
    }
    return TW_OK;
}

tw_status tw_check_gpu_arrays(tw_context *context, const tw_array *arrays) {
    for (const tw_array *array = arrays; array->name; array++)
        if (bytes_of(array))
            TW_TRY(tw_gpu_check_pointer(context, array->name, pointer_to(array)));
    return TW_OK;
}

static tw_status run_job(tw_context *context, const tw_call *call, tw_device device, double share) {
    return tw_run_parts(context, &(tw_parts){call->operation, 1, call->job, 0}, device, share);
}

static tw_status run_on_gpu_memory(tw_context *context, const tw_call *call) {
    TW_TRY(tw_check_gpu_arrays(context, call->arrays));
    return run_job(context, call, TW_DEVICE_CUDA, 1);
}

/* Returns how many arrays go one way, and sets their `bytes`. */
static int count_copies(const tw_call *call, tw_way way, int64_t *bytes) {
    int copies = 0;
    *bytes = 0;
    for (const tw_array *array = call->arrays; array->name; array++) {
        if (array->output == (way == TW_FROM_GPU) && bytes_of(array)) {
            *bytes += (int64_t)bytes_of(array);
            copies++;
        }
    }
    return copies;
}

static void record_copies(tw_context *context, const tw_call *call, tw_way way, double began) {
    int64_t bytes;
    const int copies = count_copies(call, way, &bytes);
    tw_record_copies(context, way, bytes, copies, began);
}

/* Points the job at GPU memory and runs it. An output takes the place of its input if it may. */
static tw_status send_and_run(tw_context *context, const tw_call *call, double share) {
    double began = tw_now();
    for (const tw_array *array = call->arrays; array->name; array++) {
        const char *host = pointer_to(array);
        if (host && array->may_be)
            memcpy(array->field, array->may_be, sizeof host);
        else if (host)
            TW_TRY(tw_gpu_scratch(context, bytes_of(array), array->field));
        if (host && !array->output)
            TW_TRY(tw_gpu_copy_in(context, pointer_to(array), host, bytes_of(array)));
    }
    record_copies(context, call, TW_TO_GPU, began);
    return run_job(context, call, TW_DEVICE_CUDA, share);
}

static tw_status fetch(tw_context *context, const tw_call *call, char *const *hosts) {
    double began = tw_now();
    for (const tw_array *array = call->arrays; array->name; array++, hosts++) {
        if (array->output && *hosts) {
            int64_t count = array->filled ? *array->filled : array->count;
            TW_TRY(tw_gpu_copy_out(context, *hosts, pointer_to(array),
                                   (size_t)(count * array->item_size)));
        }
    }
    record_copies(context, call, TW_FROM_GPU, began);
    return TW_OK;
}

tw_status tw_run_portion(tw_portion *portion, const tw_call *call) {
    tw_context *context = portion->context;
    char *hosts[TW_MAX_ARRAYS] = {0};
    bool in_place = false;
    for (int i = 0; call->arrays[i].name; i++) {
        const tw_array *array = &call->arrays[i];
        hosts[i] = pointer_to(array);
        in_place |= hosts[i] && array->may_be && !memcmp(array->may_be, &hosts[i], sizeof *hosts);
    }
    if (portion->device == TW_DEVICE_CPU) {
        const tw_status status = run_job(context, call, TW_DEVICE_CPU, portion->share);
        portion->spoilt = in_place && status != TW_OK;
        return status;
    }
    TW_TRY(tw_gpu_begin(context, TW_MEMORY_HOST));
    tw_status status = send_and_run(context, call, portion->share);
    if (status == TW_OK) {
        status = fetch(context, call, hosts);
        portion->spoilt = in_place && status != TW_OK;
    }
    for (int i = 0; call->arrays[i].name; i++)
        memcpy(call->arrays[i].field, &hosts[i], sizeof hosts[i]);
    return tw_gpu_end(context, status);
}

static tw_status run_at_once(void *call, tw_portion *portion) {
    return tw_run_portion(portion, call);
}

static tw_status run_in_portions(tw_context *context, void *untyped, tw_device device) {
    const tw_call *call = untyped;
    tw_workshop host = tw_host_workshop(context);
    return tw_close_workshop(&host, call->in_portions(&host, call->job, device));
}

tw_status tw_place_call(tw_context *context, const tw_call *call, tw_device *device) {
    TW_TRY(tw_check_arrays(context, call->arrays));
    double copying = 0;
    for (tw_way way = TW_TO_GPU; call->memory == TW_MEMORY_HOST && way <= TW_FROM_GPU; way++) {
        int64_t bytes;
        const int copies = count_copies(call, way, &bytes);
        copying += tw_copy_seconds(context, (double)bytes, copies);
    }
    return tw_choose_device(context, &(tw_parts){call->operation, 1, call->job, 0}, call->memory,
                            copying, device);
}

tw_status tw_run_call(tw_context *context, const tw_call *call) {
    tw_device device;
    TW_TRY(tw_place_call(context, call, &device));
    const tw_whole whole = {call->operation, (void *)call, call->bytes, run_at_once,
                            run_in_portions};
    if (call->memory == TW_MEMORY_HOST)
        return tw_run_whole(context, &whole, device);
    TW_TRY(tw_gpu_begin(context, TW_MEMORY_GPU));
    return tw_gpu_end(context, run_on_gpu_memory(context, call));
}
