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

tw_status tw_open_workshop(tw_context *context, tw_device device, tw_memory memory,
                           tw_workshop *workshop);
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

#endif
