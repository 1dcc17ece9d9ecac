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
    const tw_gpu_usage *usage;
} tw_edit_shape;

/* For the kernel KIND_WORDS_PLANES in the file FAMILY_kernel.cu. */
#define TW_EDIT_USAGE(family, kind, words, planes)                                                 \
    tw_usage_edit_##family##_kernel_##kind##_##words##_##planes
#define TW_EDIT_SHAPE(family, kind, words, planes, swaps)                                          \
    {words, planes, swaps, #kind "_" #words "_" #planes,                                           \
     TW_EDIT_USAGE(family, kind, words, planes)},

/* The shape with `words` words and the fewest planes that serve the problem, or NULL. */
const tw_edit_shape *tw_edit_find_shape(const tw_edit_shape *shapes, const tw_edit_problem *problem,
                                        int words);

tw_edit_lifts tw_edit_lifts_for(const tw_edit_alphabet *alphabet);

/* The cycles of one chunk, with `warps` warps on the scheduler. */
double tw_edit_chunk_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps);

/* The cycles to load a lane's rows, likewise. */
double tw_edit_load_cycles(const tw_gpu_model *gpu, const tw_edit_shape *shape, double warps);

#endif
