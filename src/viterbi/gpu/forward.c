#include "viterbi/gpu/forward.h"

extern const tw_gpu_image tw_image_viterbi_thread, tw_image_viterbi_block, tw_image_viterbi_sparse,
    tw_image_viterbi_grid, tw_image_viterbi_turn;

static tw_status by_threads(const tw_decoding *decoding, const tw_wave *wave) {
    const int states = tw_kernel_states(wave->scores.states, 2);
    const char *name = states == 2 ? "states2" : states == 4 ? "states4" : "states8";
    const tw_gpu_kernel kernel = {&tw_image_viterbi_thread, name, TW_PIECE_THREADS, 0};
    return tw_gpu_launch(decoding->context, &kernel, TW_CEIL_DIV(wave->count, kernel.threads),
                         wave);
}

static tw_status by_blocks(const tw_decoding *decoding, const tw_wave *wave) {
    const int states = tw_kernel_states(wave->scores.states, 16);
    const int threads = tw_block_threads(states);
    const tw_gpu_kernel kernels[] = {TW_TYPED_KERNEL(decoding, block, "states16", threads, 0),
                                     TW_TYPED_KERNEL(decoding, block, "states32", threads, 0),
                                     TW_TYPED_KERNEL(decoding, block, "states64", threads, 0),
                                     TW_TYPED_KERNEL(decoding, block, "states128", threads, 0)};
    return tw_gpu_launch(decoding->context, &kernels[tw_log2((uint32_t)states / 16)], wave->count,
                         wave);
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

/* The product of one step, without its arrays. */
static tw_maxplus_job step_product(const tw_decoding *decoding, int64_t pieces) {
    return (tw_maxplus_job){.rows = pieces,
                            .columns = tw_pitch(decoding),
                            .depth = tw_pitch(decoding),
                            .type = decoding->narrow ? TW_INT32 : TW_FLOAT64,
                            .accumulate = true};
}

/* The pieces that are still under way are always the first. */
static tw_status by_products(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces) {
    tw_context *context = decoding->context;
    const size_t bytes = (size_t)wave->count * (size_t)tw_row_bytes(decoding);
    TW_TRY(tw_gpu_scratch(context, bytes, &wave->current));
    TW_TRY(tw_gpu_scratch(context, bytes, &wave->product));
    const tw_gpu_kernel turn =
        TW_TYPED_KERNEL(decoding, turn, "turn", tw_threads_for(wave->pitch / TW_QUAD), 0);
    tw_maxplus_job product = step_product(decoding, wave->count);
    product.a = wave->current;
    product.b = wave->matrix.out_of;
    product.c = wave->product;
    tw_plan plan = {0};
    for (wave->step = 0;; wave->step++) {
        TW_TRY(tw_gpu_launch(context, &turn, product.rows, wave));
        for (; product.rows && pieces[product.rows - 1].rows == wave->step + 1; product.rows--)
            plan.variant = NULL;
        if (!product.rows)
            return TW_OK;
        if (!tw_progress_report(&context->progress, 0))
            return tw_unless_cancelled(context, TW_OK);
        if (!plan.variant)
            plan = tw_maxplus_gpu_plan(decoding->machine, &product,
                                       decoding->engine->kind == TW_PRODUCT_KIND);
        TW_TRY(plan.variant->run(context, &product, &plan));
    }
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
        return by_products(decoding, wave, pieces);
    }
}
