/* What the GPU's variants share. A round is cut into waves whose trellis fits the budget. For each,
 * one kernel fills the trellis with emissions, the variant makes the forward pass, one kernel
 * traces back, and one stores and scores the path. */
#ifndef TW_VITERBI_GPU_WAVES_H
#define TW_VITERBI_GPU_WAVES_H

#include "cuda/gpu.h"
#include "viterbi/gpu/arguments.h"
#include "viterbi/pieces/engine.h"

typedef enum tw_gpu_kind {
    TW_THREAD_KIND, /* has no trellis, and its one kernel fills and traces too */
    TW_BLOCK_KIND,
    TW_SPARSE_KIND,
    TW_GRID_KIND,
    TW_PRODUCT_KIND,
    TW_GLOBAL_KIND,
} tw_gpu_kind;

/* The kernel NAME_narrow or NAME_wide of src/viterbi/gpu/FILE.cu. */
#define TW_TYPED_KERNEL(decoding, file, name, threads, shared_bytes)                               \
    ((tw_gpu_kernel){&tw_image_viterbi_##file, (decoding)->narrow ? name "_narrow" : name "_wide", \
                     threads, shared_bytes})

static inline int tw_pitch(const tw_decoding *decoding) {
    return TW_CEIL_DIV(decoding->job->scores.states, TW_QUAD) * TW_QUAD;
}

static inline int tw_row_bytes(const tw_decoding *decoding) {
    return tw_pitch(decoding) * (decoding->narrow ? 4 : 8);
}

static inline bool tw_multiplies(const tw_decoding *decoding) {
    return decoding->engine->kind >= TW_PRODUCT_KIND;
}

/* Whole warps with a thread for each of `count` things, or as many as a block may have. */
static inline int tw_threads_for(int count) {
    return TW_CLAMP(TW_CEIL_DIV(count, TW_WARP) * TW_WARP, TW_WARP, TW_MOST_THREADS);
}

/* What a wave needs for so many pieces and rows, and what it may have. */
double tw_wave_bytes(const tw_decoding *decoding, double pieces, double rows);
double tw_wave_budget(const tw_decoding *decoding);

/* An engine's functions. */
tw_status tw_open_waves(tw_decoding *decoding);
tw_status tw_run_waves(const tw_decoding *decoding, tw_piece *pieces, int64_t count);
void tw_close_waves(tw_decoding *decoding);

#endif
