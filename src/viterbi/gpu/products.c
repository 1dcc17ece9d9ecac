/* The forward pass as (max, +) products, with the kernel of turn.cu between them.
 *
 * While a product starts, merges its tiles and waits for the turn, the GPU's arithmetic idles. So
 * many pieces go as two strands on two streams, and each fills the other's gaps. */
#include "maxplus/variants.h"
#include "viterbi/gpu/forward.h"

extern const tw_gpu_image tw_image_viterbi_turn;

/* Neighbouring pieces. Those that are still under way are the first, and the product's rows. */
typedef struct {
    tw_wave wave;
    const tw_piece *pieces;
    tw_maxplus_job product;
} strand;

static strand strand_of(const tw_decoding *decoding, tw_wave wave, const tw_piece *pieces,
                        int64_t first, int64_t end) {
    wave.pieces += first;
    wave.current = (char *)wave.current + first * tw_row_bytes(decoding);
    wave.product = (char *)wave.product + first * tw_row_bytes(decoding);
    return (strand){wave,
                    pieces + first,
                    {.a = wave.current,
                     .b = wave.matrix.out_of,
                     .c = wave.product,
                     .rows = end - first,
                     .columns = wave.pitch,
                     .depth = wave.pitch,
                     .type = decoding->narrow ? TW_INT32 : TW_FLOAT64,
                     .accumulate = true}};
}

static tw_status take_step(const tw_decoding *decoding, strand *own, const tw_plan *plan) {
    const tw_gpu_kernel turn =
        TW_TYPED_KERNEL(decoding, turn, "turn", tw_threads_for(own->wave.pitch / TW_QUAD), 0);
    int64_t *rows = &own->product.rows;
    TW_TRY(tw_gpu_launch(decoding->context, &turn, *rows, &own->wave));
    own->wave.step++;
    while (*rows && own->pieces[*rows - 1].rows == own->wave.step)
        --*rows;
    return *rows ? plan->variant->run(decoding->context, &own->product, plan) : TW_OK;
}

static tw_status go_on(tw_context *context) {
    return tw_progress_report(&context->progress, 0) ? TW_OK : tw_unless_cancelled(context, TW_OK);
}

static tw_status step_both(const tw_decoding *decoding, strand *first, strand *second,
                           const tw_plan *plan) {
    TW_TRY(take_step(decoding, first, plan));
    tw_gpu_swap_streams(decoding->context);
    const tw_status status = take_step(decoding, second, plan);
    tw_gpu_swap_streams(decoding->context);
    return status == TW_OK ? go_on(decoding->context) : status;
}

/* Runs the pieces before and from `cut` side by side, until the latter have ended. */
static tw_status run_halves(const tw_decoding *decoding, strand *all, int64_t cut,
                            const tw_plan *plan) {
    tw_context *context = decoding->context;
    strand second = strand_of(decoding, all->wave, all->pieces, cut, all->product.rows);
    all->product.rows = cut;
    tw_status status = tw_gpu_wait(context);
    while (status == TW_OK && second.product.rows)
        status = step_both(decoding, all, &second, plan);
    tw_gpu_swap_streams(context);
    const tw_status waited = tw_gpu_wait(context);
    tw_gpu_swap_streams(context);
    return status == TW_OK ? waited : status;
}

/* Runs the pieces until one of them has ended. */
static tw_status run_whole(const tw_decoding *decoding, strand *all, const tw_plan *plan) {
    for (const int64_t rows = all->product.rows; all->product.rows == rows;) {
        TW_TRY(take_step(decoding, all, plan));
        TW_TRY(go_on(decoding->context));
    }
    return TW_OK;
}

tw_status tw_by_products(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces) {
    const size_t bytes = (size_t)wave->count * (size_t)tw_row_bytes(decoding);
    TW_TRY(tw_gpu_scratch(decoding->context, bytes, &wave->current));
    TW_TRY(tw_gpu_scratch(decoding->context, bytes, &wave->product));
    strand all = strand_of(decoding, *wave, pieces, 0, wave->count);
    while (all.product.rows) {
        tw_plan plan = tw_maxplus_gpu_plan(decoding->machine, &all.product,
                                           decoding->engine->kind == TW_PRODUCT_KIND);
        const int64_t cut = tw_maxplus_halve_plan(decoding->machine, &all.product, &plan);
        TW_TRY(cut ? run_halves(decoding, &all, cut, &plan) : run_whole(decoding, &all, &plan));
    }
    return TW_OK;
}
