#include "viterbi/gpu/forward.h"

extern const tw_gpu_image tw_image_viterbi_thread, tw_image_viterbi_block, tw_image_viterbi_sparse,
    tw_image_viterbi_grid;

static tw_status by_threads(const tw_decoding *decoding, const tw_wave *wave) {
    const int states = tw_kernel_states(wave->scores.states, 2);
    const char *name = states == 2 ? "states2" : states == 4 ? "states4" : "states8";
    const tw_gpu_kernel kernel = {&tw_image_viterbi_thread, name, TW_PIECE_THREADS, 0};
    return tw_gpu_launch(decoding->context, &kernel, TW_CEIL_DIV(wave->count, kernel.threads),
                         wave);
}

#define BLOCK_SHAPE(states, sharers, wide)                                                         \
    {states, (states) * (sharers), TW_BLOCK_SHARED_BYTES(states, sharers),                         \
     "states" #states "_narrow", wide},
#define BOTH_TYPES(states, sharers) BLOCK_SHAPE(states, sharers, "states" #states "_wide")
#define NARROW(states, sharers) BLOCK_SHAPE(states, sharers, NULL)
static const tw_block_shape block_shapes[] = {TW_BLOCK_SHAPES(BOTH_TYPES, NARROW)};

const tw_block_shape *tw_block_shape_of(const tw_decoding *decoding) {
    for (const tw_block_shape *shape = block_shapes; shape < block_shapes + TW_COUNT(block_shapes);
         shape++)
        if (shape->states >= decoding->job->scores.states && (decoding->narrow || shape->wide) &&
            shape->shared_bytes <= decoding->machine->gpu.shared_bytes)
            return shape;
    return NULL;
}

static tw_status by_blocks(const tw_decoding *decoding, const tw_wave *wave) {
    const tw_block_shape *shape = tw_block_shape_of(decoding);
    const tw_gpu_kernel kernel = {&tw_image_viterbi_block,
                                  decoding->narrow ? shape->narrow : shape->wide, shape->threads,
                                  shape->shared_bytes};
    return tw_gpu_launch(decoding->context, &kernel, wave->count, wave);
}

static tw_status by_slices(const tw_decoding *decoding, tw_wave *wave) {
    const int bytes = 2 * tw_row_bytes(decoding);
    const int turns = TW_CEIL_DIV(wave->pitch, TW_MOST_THREADS);
    wave->rows_in_shared = bytes <= decoding->machine->gpu.shared_bytes;
    const tw_gpu_kernel kernel = TW_TYPED_KERNEL(decoding, sparse, "forward",
                                                 tw_threads_for(TW_CEIL_DIV(wave->pitch, turns)),
                                                 wave->rows_in_shared ? bytes : 16);
    return tw_gpu_launch(decoding->context, &kernel, wave->count, wave);
}

tw_grid_shape tw_grid_shape_of(const tw_decoding *decoding) {
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    const int pitch = tw_pitch(decoding);
    const int size = tw_row_bytes(decoding) / pitch;
    const int targets = TW_CEIL_DIV(pitch / TW_QUAD, gpu->multiprocessors) * TW_QUAD;
    const int maxima_bytes = 2 * tw_grid_runs(pitch) * (targets + 1) * size;
    const int quads = (gpu->shared_bytes - maxima_bytes) / (TW_QUAD * pitch * size);
    const int on_chip = TW_CLAMP(quads * TW_QUAD, 0, targets);
    const bool fits = maxima_bytes <= gpu->shared_bytes && targets <= TW_MOST_THREADS;
    return (tw_grid_shape){fits ? TW_CEIL_DIV(pitch, targets) : 0,
                           tw_threads_for(TW_MAX(targets, pitch / TW_QUAD)),
                           maxima_bytes + on_chip * pitch * size, targets, on_chip};
}

static tw_status by_grid(const tw_decoding *decoding, tw_wave *wave) {
    const tw_grid_shape shape = tw_grid_shape_of(decoding);
    wave->targets = shape.targets;
    wave->on_chip = shape.on_chip;
    const tw_gpu_kernel kernel =
        TW_TYPED_KERNEL(decoding, grid, "forward", shape.threads, shape.shared_bytes);
    return tw_gpu_launch_together(decoding->context, &kernel, shape.blocks, wave);
}

tw_status tw_forward_pass(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces) {
    switch (decoding->engine->kind) {
    case TW_THREAD_KIND:
        return by_threads(decoding, wave);
    case TW_BLOCK_KIND:
        return by_blocks(decoding, wave);
    case TW_SPARSE_KIND:
        return by_slices(decoding, wave);
    case TW_GRID_KIND:
        return by_grid(decoding, wave);
    default:
        return tw_by_products(decoding, wave, pieces);
    }
}
