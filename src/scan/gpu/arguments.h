/* What the host hands to the scan kernels. */
#ifndef TW_SCAN_GPU_ARGUMENTS_H
#define TW_SCAN_GPU_ARGUMENTS_H

#include "cuda/board.h"
#include "scan/job.h"

enum { TW_SCAN_STEP_THREADS = 256, TW_SCAN_TREE_THREADS = 128, TW_SCAN_TREE_LEAVES = 1024 };

typedef struct tw_scan_pass_arguments {
    tw_scan_job job;
    tw_gpu_board board;
} tw_scan_pass_arguments;

/* A step of the naive scan. Its buffers hold a running value for each item. */
typedef struct tw_scan_step_arguments {
    tw_scan_job job;
    const void *from; /* NULL in the first step, which reads the input */
    void *to;         /* NULL in the last, which writes the output */
    int64_t distance;
} tw_scan_step_arguments;

typedef struct tw_scan_node {
    uint64_t bits;
    bool head;
} tw_scan_node;

/* A level of the work-efficient scan. A block's tree has one node on the level above, which gets
 * its total on the way up, and has the sum before it on the way down. */
typedef struct tw_scan_level_arguments {
    tw_scan_job job;
    tw_scan_node *leaves; /* NULL on the level of the job's own arrays */
    tw_scan_node *above;  /* NULL on the top level; has one node more than there are trees */
    int64_t count;
    bool down;
} tw_scan_level_arguments;

#endif
