/* What the host hands to the compaction kernels. */
#ifndef TW_COMPACT_GPU_ARGUMENTS_H
#define TW_COMPACT_GPU_ARGUMENTS_H

#include "compact/job.h"
#include "cuda/board.h"

typedef struct tw_compact_arguments {
    tw_compact_job job; /* a partition finds its count in `kept` already */
    tw_compact_range range;
    tw_gpu_board board; /* for the fused kernel */
    /* For the others: how many each tile keeps, and after the scan how many it and those before it
     * do. */
    uint64_t *counts;
} tw_compact_arguments;

#endif
