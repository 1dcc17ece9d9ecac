/* A scan in host memory as a chain of smaller ones: for one that is a part of a longer one, or too
 * large for the GPU. */
#ifndef TW_SCAN_PORTIONS_H
#define TW_SCAN_PORTIONS_H

#include "primitive/call.h"
#include "scan/job.h"

typedef struct tw_scan_part {
    tw_scan_job job;      /* may be empty */
    tw_scan_carry *carry; /* NULL if it is the whole */
} tw_scan_part;

tw_call tw_scan_call(tw_scan_part *part, tw_memory memory);

#endif
