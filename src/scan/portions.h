/* A scan in host memory as a chain of smaller ones: for one that is a part of a longer one, or too
 * large for the GPU. */
#ifndef TW_SCAN_PORTIONS_H
#define TW_SCAN_PORTIONS_H

#include "primitive/call.h"
#include "scan/job.h"

tw_call tw_scan_call(tw_scan_job *job, tw_memory memory);

/* Goes on from `carry`, and moves that past the job, which may be empty. */
tw_status tw_scan_part(tw_context *context, tw_scan_job job, tw_scan_carry *carry,
                       tw_device device);

#endif
