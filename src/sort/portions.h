/* A sort in host memory that is too large for the GPU. */
#ifndef TW_SORT_PORTIONS_H
#define TW_SORT_PORTIONS_H

#include "primitive/call.h"
#include "sort/job.h"

/* `indices` says whether the job makes them, and so takes no values. */
tw_call tw_sort_call(tw_sort_job *job, tw_memory memory, bool indices);

#endif
