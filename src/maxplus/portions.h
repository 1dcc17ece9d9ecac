/* A product in host memory that is too large for the GPU. */
#ifndef TW_MAXPLUS_PORTIONS_H
#define TW_MAXPLUS_PORTIONS_H

#include "maxplus/job.h"
#include "primitive/call.h"

tw_call tw_maxplus_call(tw_maxplus_job *job, tw_memory memory);

#endif
