/* Doing a job in host memory in portions that fit the GPU, and on the CPU what the GPU fails at. */
#ifndef TW_TUNE_PORTIONS_H
#define TW_TUNE_PORTIONS_H

#include "tune/planner.h"

/* Some of a job's items. */
typedef struct tw_portion {
    tw_context *context; /* the caller's or its twin: use no other */
    tw_device device;
    int64_t first, end;
    double share; /* of the call's progress */
    bool spoilt;  /* set by a failure that has overwritten the inputs, and cannot be tried again */
} tw_portion;

typedef struct tw_portions {
    const tw_operation *operation;
    void *job;
    int64_t items;
    /* About what these items take of the GPU. It never falls as `end` rises. */
    double (*bytes)(const void *job, int64_t first, int64_t end);
    /* Two may run at once, in any order. After a failure the same items may come again. */
    tw_status (*run)(void *job, tw_portion *portion);
} tw_portions;

/* The bytes that work on a device may still take. The CPU's are infinite. */
double tw_room_on(tw_context *context, tw_device device);

/* Whether a failure on a device may be mended with smaller portions. If so its message is dropped.
 */
bool tw_ran_out(tw_context *context, tw_device device, tw_status status);

/* Runs all the items, as `share` of the call's progress: at once if they fit. If the CPU has to
 * take over, `*device` says so, and the message warns of it. No GPU work may be under way. */
tw_status tw_run_portions(tw_context *context, const tw_portions *portions, tw_device *device,
                          double share);

/* A job that needs preparation to be done in portions, and so is better done at once. */
typedef struct tw_whole {
    const tw_operation *operation;
    void *job;
    double bytes; /* the least that it then takes of the GPU */
    /* The portion has no items. After a failure that has not spoilt it, either may be called. */
    tw_status (*at_once)(void *job, tw_portion *portion);
    tw_status (*in_portions)(tw_context *context, void *job, tw_device device);
} tw_whole;

/* Runs it at once; in portions if the GPU lacks the room; on the CPU if the GPU fails. */
tw_status tw_run_whole(tw_context *context, const tw_whole *whole, tw_device device);

#endif
