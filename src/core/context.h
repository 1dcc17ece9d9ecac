/* The context, and how code reports failure through it. */
#ifndef TW_CORE_CONTEXT_H
#define TW_CORE_CONTEXT_H

#include "core/common.h"
#include "core/cpu.h"
#include "core/progress.h"
#include "truewarp.h"

enum { TW_MESSAGE_SIZE = 400 };

struct tw_context {
    tw_device device;
    int gpu_index;
    uint64_t gpu_budget; /* 0 for what is free */
    /* For tests without a GPU: the CPU works in the portions that the budget would give the GPU. */
    bool rehearses;
    int threads;
    int team;      /* the most threads that its loops have lately had */
    bool is_timed; /* steps wait for their work, and planning is timed too */
    void *stream;
    tw_isa isa;
    tw_progress progress;
    char message[TW_MESSAGE_SIZE];

    struct tw_gpu *gpu;                /* NULL until it is started */
    char gpu_problem[TW_MESSAGE_SIZE]; /* why the start failed, so that it is tried only once */
    struct tw_planner *planner;
    tw_context *twin; /* works on every other portion of a job; NULL until one has needed it */

    /* What the getters of the public API point into. */
    void *cigar_text, *cigar_offsets;
    tw_info info;
    tw_variant_info variant_info;
    tw_constant_info constant_info;
    char variant_parameters[200];
};

/* Call from one thread at a time. */
void tw_set_message(tw_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message, and has the value `status`. */
#define TW_FAIL(context, status, ...) (tw_set_message(context, __VA_ARGS__), (status))

#define TW_OUT_OF_MEMORY(context) TW_FAIL(context, TW_ERROR_MEMORY, "out of host memory")

#define TW_TRY(call)                                                                               \
    do {                                                                                           \
        tw_status status_of_call = (call);                                                         \
        if (status_of_call != TW_OK)                                                               \
            return status_of_call;                                                                 \
    } while (0)

/* Passes `status` on, unless the call has been cancelled. */
static inline tw_status tw_unless_cancelled(tw_context *context, tw_status status) {
    return tw_progress_cancelled(&context->progress) ? TW_FAIL(context, TW_CANCELLED, "cancelled")
                                                     : status;
}

/* Opens every public function that returns a status. */
static inline tw_status tw_enter(tw_context *context) {
    if (!context)
        return TW_ERROR_ARGUMENT;
    context->message[0] = '\0';
    return TW_OK;
}

/* Copies a caller's struct that starts with its size, unless it is NULL, over `known`, which holds
 * the defaults. An older caller's struct is shorter and leaves the later defaults standing. `last`
 * is the field that ended the struct when it was introduced, and never changes. */
#define TW_READ_STRUCT(context, type, last, known, given)                                          \
    tw_read_struct(context, #type, known, given,                                                   \
                   offsetof(type, last) + sizeof(((type *)NULL)->last))
tw_status tw_read_struct(tw_context *context, const char *name, void *known, const void *given,
                         size_t first_size);

/* Refuses too few of `what` as a bad argument, and too many as past a limit. */
tw_status tw_check_count(tw_context *context, const char *what, int64_t count, int64_t least,
                         int64_t most);

#endif
