/* Memory and copies on either device, for code that serves both. */
#ifndef TW_PRIMITIVE_WORKSHOP_H
#define TW_PRIMITIVE_WORKSHOP_H

#include "tune/planner.h"

enum { TW_MAX_BLOCKS = 48 };

typedef struct tw_workshop {
    tw_context *context;
    tw_device device;
    void *blocks[TW_MAX_BLOCKS]; /* of host memory */
    int block_count;
} tw_workshop;

/* One for the CPU, which cannot fail to open. */
static inline tw_workshop tw_host_workshop(tw_context *context) {
    return (tw_workshop){.context = context, .device = TW_DEVICE_CPU};
}

tw_status tw_open_workshop(tw_context *context, tw_device device, tw_memory memory,
                           tw_workshop *workshop);
/* Opens one on the device that holds a call's arrays. */
tw_status tw_open_callers_workshop(tw_context *context, const tw_operation *operation,
                                   tw_memory memory, tw_workshop *workshop);
/* Follows every successful opening. Frees all that was taken, and passes `status` on. */
tw_status tw_close_workshop(tw_workshop *workshop, tw_status status);

/* `pointer` is the address of a pointer of any type. */
tw_status tw_take(tw_workshop *workshop, size_t bytes, void *pointer);
tw_status tw_take_zeros(tw_workshop *workshop, size_t bytes, void *pointer);

/* Host memory, whatever the device. */
tw_status tw_take_host(tw_workshop *workshop, size_t bytes, void *pointer);

/* Frees all that was taken since the mark. */
typedef struct tw_workshop_mark {
    int blocks, scratch;
} tw_workshop_mark;
tw_workshop_mark tw_mark_workshop(const tw_workshop *workshop);
void tw_release_since(tw_workshop *workshop, tw_workshop_mark mark);

/* Copies from and to host memory. */
tw_status tw_send(tw_workshop *workshop, void *to, const void *host, size_t bytes);
tw_status tw_fetch(tw_workshop *workshop, void *host, const void *from, size_t bytes);

/* Repoints a pointer to host memory, unless it is NULL, at a copy that the device can read. */
tw_status tw_bring(tw_workshop *workshop, size_t bytes, void *pointer);

/* The reverse, for a pointer to the device's memory. */
tw_status tw_bring_home(tw_workshop *workshop, size_t bytes, void *pointer);

/* The predicted time of moving `bytes` over the bus in `copies` copies. */
double tw_copy_seconds(const tw_context *context, double bytes, int copies);

/* Records such copies as a step that began at the time `began`. */
typedef enum tw_way { TW_TO_GPU, TW_FROM_GPU } tw_way;
void tw_record_copies(tw_context *context, tw_way way, int64_t bytes, int copies, double began);

#endif
