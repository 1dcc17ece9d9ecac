/* What the entry points of scan, compaction and sorting share: checking a call's arrays, choosing
 * the device, and carrying the arrays there and back. */
#ifndef TW_PRIMITIVE_CALL_H
#define TW_PRIMITIVE_CALL_H

#include "primitive/workshop.h"
#include "tune/portions.h"

enum { TW_MAX_ARRAYS = 6 };

typedef struct tw_array {
    const char *name; /* a plural, for messages; NULL after the last array */
    void *field;      /* the address of the job's pointer to it, which is NULL if it is not used */
    int64_t item_size, count;
    bool required;
    bool output;
    const void *may_be; /* for an output, the field of the input that it may be */
    /* For an output that may be filled only in part: an earlier output that says how far. */
    const int64_t *filled;
} tw_array;

typedef struct tw_call {
    const tw_operation *operation;
    void *job; /* the operation's problem, into which the fields point */
    tw_memory memory;
    tw_array arrays[TW_MAX_ARRAYS];
    double bytes; /* the least that it takes of the GPU at once */
    /* What it takes from `host` is freed afterwards. */
    tw_status (*in_portions)(tw_workshop *host, const void *job, tw_device device);
} tw_call;

/* Opens a call, and checks the arguments that every one has. */
tw_status tw_begin_call(tw_context *context, tw_memory memory, tw_type type, int64_t count);

/* Refuses arrays that are missing or misaligned, and outputs that overlap another. */
tw_status tw_check_arrays(tw_context *context, const tw_array *arrays);
/* Refuses arrays that are not in the memory of the GPU, on which work must have begun. */
tw_status tw_check_gpu_arrays(tw_context *context, const tw_array *arrays);

/* Checks the segments of an array of `length`, and drops them if there is only one. */
tw_status tw_check_segments(tw_context *context, tw_memory memory, int64_t length,
                            tw_segments *segments);

/* The entry of a call's arrays for its job's segments. */
static inline tw_array tw_offsets_array(tw_segments *segments) {
    return (tw_array){.name = "the offsets",
                      .field = &segments->offsets,
                      .item_size = sizeof(int64_t),
                      .count = segments->count + 1};
}

/* Checks the call's arrays, and chooses its device. */
tw_status tw_place_call(tw_context *context, const tw_call *call, tw_device *device);

/* Does that, and runs the call there. */
tw_status tw_run_call(tw_context *context, const tw_call *call);

/* Runs a call in host memory at once, as a portion of a larger one. */
tw_status tw_run_portion(tw_portion *portion, const tw_call *call);

/* The segments of the items from `first` up to `end`, less the empty ones. The caller frees their
 * offsets, which are NULL if there is only one. */
tw_status tw_cut_segments(tw_context *context, tw_segments whole, int64_t first, int64_t end,
                          tw_segments *part);

#endif
