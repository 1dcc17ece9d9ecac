/* A compaction in host memory that is too large for the GPU. */
#ifndef TW_COMPACT_PORTIONS_H
#define TW_COMPACT_PORTIONS_H

#include "compact/job.h"
#include "primitive/call.h"

tw_call tw_compact_call(tw_compact_job *job, tw_memory memory);

#endif
