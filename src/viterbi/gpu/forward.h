/* The forward passes of the GPU's variants, and the shapes of their launches. */
#ifndef TW_VITERBI_GPU_FORWARD_H
#define TW_VITERBI_GPU_FORWARD_H

#include "viterbi/gpu/waves.h"

/* `pieces` are the host's copies of the wave's. */
tw_status tw_forward_pass(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces);
tw_status tw_by_products(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces);

/* The power of two, from `least` on, that has room for so many states. */
static inline int tw_kernel_states(int states, int least) {
    return states <= least ? least : 2 << tw_log2((uint32_t)states - 1);
}

typedef struct tw_block_shape {
    int states, threads, shared_bytes;
    const char *narrow, *wide; /* the kernels; the latter may be NULL */
} tw_block_shape;

/* The smallest that holds the model, or NULL. */
const tw_block_shape *tw_block_shape_of(const tw_decoding *decoding);

typedef struct tw_grid_shape {
    int blocks, threads; /* no blocks if the model is too large */
    int shared_bytes;
    int targets, on_chip; /* whole quads */
} tw_grid_shape;

tw_grid_shape tw_grid_shape_of(const tw_decoding *decoding);

#endif
