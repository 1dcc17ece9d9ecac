/* Picks among the compiled shapes of a kernel, and models the chunk that they all compute. */
#ifndef TW_EDIT_GPU_SHAPES_H
#define TW_EDIT_GPU_SHAPES_H

#include "cuda/gpu.h"
#include "edit/gpu/arguments.h"
#include "edit/problem.h"

typedef struct tw_edit_shape {
    int words, planes;
    bool swaps;
    const char *kernel; /* NULL ends a list */
} tw_edit_shape;

/* The shape with `words` words and the fewest planes that serve the problem, or NULL. */
const tw_edit_shape *tw_edit_find_shape(const tw_edit_shape *shapes, const tw_edit_problem *problem,
                                        int words);

tw_edit_lifts tw_edit_lifts_for(const tw_edit_alphabet *alphabet);

/* How many warps of a shape a scheduler holds. */
int tw_edit_resident_warps(const tw_gpu_model *gpu, const tw_edit_shape *shape);

/* The cycles of one chunk, with `warps` warps on the scheduler. */
double tw_edit_chunk_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps);

/* The cycles to load a lane's rows, likewise. */
double tw_edit_load_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps);

#endif
