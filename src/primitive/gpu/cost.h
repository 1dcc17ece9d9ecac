/* The shape of the primitives' cost models on the GPU. */
#ifndef TW_PRIMITIVE_GPU_COST_H
#define TW_PRIMITIVE_GPU_COST_H

#include "tune/machine.h"

/* Launches that are alike. */
typedef struct tw_passes {
    double count;
    double bytes;  /* that each moves to and from memory */
    double blocks; /* of each */
    double busy;   /* cycles for which a block keeps its multiprocessor from other blocks */
    double waits;  /* cycles that a block takes beyond those, when it is alone */
} tw_passes;

/* Adds passes to a cost, which takes their bound if they are the greater part. */
void tw_add_passes(const tw_gpu_model *gpu, tw_passes passes, tw_cost *cost);

/* The same for one pass in which each tile also looks back. */
void tw_add_single_pass(const tw_gpu_model *gpu, double bytes, int64_t tiles, double busy,
                        double waits, tw_cost *cost);

/* The cost of a call before its passes. */
tw_cost tw_call_cost(const tw_gpu_model *gpu);

#endif
