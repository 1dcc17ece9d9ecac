#include "viterbi/gpu/waves.h"

#include <stdlib.h>

#include "viterbi/gpu/forward.h"
#include "viterbi/gpu/shuttle.h"

extern const tw_gpu_image tw_image_viterbi_matrix, tw_image_viterbi_fill, tw_image_viterbi_trace,
    tw_image_viterbi_score;

/* So that the rows of a wave fit an int32. */
enum { MOST_ROWS = 1 << 30 };

typedef struct {
    tw_wave model; /* what all waves have in common */
    int mark;
} layout;

static bool has_trellis(const tw_decoding *decoding) {
    return decoding->engine->kind != TW_THREAD_KIND;
}

/* A piece needs up to three rows more, for the operands of products or to fill up a quad. */
double tw_wave_bytes(const tw_decoding *decoding, double pieces, double rows) {
    const tw_viterbi_job *job = decoding->job;
    const double shuttled = (double)tw_step_bytes(&job->scores) + job->paths.state_size;
    const double row = (has_trellis(decoding) ? tw_row_bytes(decoding) : 0) +
                       (double)sizeof(uint32_t) + (job->shuttles ? shuttled : 0);
    const double vectors = 2.0 * job->scores.states * sizeof(double);
    return rows * row + pieces * (sizeof(tw_piece) + vectors + (TW_QUAD - 1) * row);
}

/* The room also holds the layout of the model, and the padding of each array. */
double tw_wave_budget(const tw_decoding *decoding) {
    const double dense = (double)tw_pitch(decoding) * tw_row_bytes(decoding);
    const double model = decoding->engine->kind == TW_SPARSE_KIND
                             ? decoding->job->slice_lines * TW_WARP * 10 + tw_pitch(decoding)
                             : dense * (has_trellis(decoding) + tw_multiplies(decoding));
    return fmin(decoding->budget, decoding->job->room - model - 256);
}

static tw_status lay_out_sparse(const tw_decoding *decoding, tw_wave *wave) {
    tw_context *context = decoding->context;
    const int count = TW_CEIL_DIV(wave->pitch, TW_WARP);
    int32_t slices[TW_MAX_STATES / TW_WARP + 1] = {0};
    for (int slice = 0; slice < count; slice++)
        slices[slice + 1] = slices[slice] + tw_slice_lines(decoding->job, slice);
    const size_t slice_bytes = ((size_t)count + 1) * sizeof *slices;
    const size_t ways = (size_t)slices[count] * TW_WARP;
    TW_TRY(tw_gpu_scratch(context, slice_bytes, &wave->matrix.slices));
    TW_TRY(tw_gpu_scratch(context, ways * sizeof(uint16_t), &wave->matrix.sources));
    TW_TRY(tw_gpu_scratch(context, ways * (decoding->narrow ? 4 : 8), &wave->matrix.weights));
    TW_TRY(tw_gpu_copy_in(context, wave->matrix.slices, slices, slice_bytes));
    const tw_gpu_kernel kernel = TW_TYPED_KERNEL(decoding, matrix, "sparse", TW_MATRIX_THREADS, 0);
    return tw_gpu_launch(context, &kernel, count * TW_WARP * TW_WARP / kernel.threads, wave);
}

static tw_status lay_out_dense(const tw_decoding *decoding, tw_wave *wave) {
    tw_context *context = decoding->context;
    const size_t bytes = (size_t)wave->pitch * (size_t)tw_row_bytes(decoding);
    TW_TRY(tw_gpu_scratch(context, bytes, &wave->matrix.into));
    if (tw_multiplies(decoding))
        TW_TRY(tw_gpu_scratch(context, bytes, &wave->matrix.out_of));
    const int squares = TW_CEIL_DIV(wave->pitch, TW_WARP);
    const tw_gpu_kernel kernel = TW_TYPED_KERNEL(decoding, matrix, "dense", TW_MATRIX_THREADS, 0);
    return tw_gpu_launch(context, &kernel, squares * squares, wave);
}

tw_status tw_open_waves(tw_decoding *decoding) {
    const tw_viterbi_job *job = decoding->job;
    layout *own = decoding->state = malloc(sizeof *own);
    if (!own)
        return TW_OUT_OF_MEMORY(decoding->context);
    *own = (layout){{job->scores, job->paths, .pitch = tw_pitch(decoding)},
                    tw_gpu_scratch_mark(decoding->context)};
    if (decoding->engine->kind == TW_SPARSE_KIND)
        return lay_out_sparse(decoding, &own->model);
    return has_trellis(decoding) ? lay_out_dense(decoding, &own->model) : TW_OK;
}

void tw_close_waves(tw_decoding *decoding) {
    layout *own = decoding->state;
    if (own)
        tw_gpu_scratch_release(decoding->context, own->mark);
    free(own);
}

static tw_status fill(const tw_decoding *decoding, tw_wave *wave) {
    /* Longer runs spread the search for their piece, but there must be warps to fill the GPU. */
    const int warps = 256 * decoding->machine->gpu.multiprocessors;
    wave->lanes_per_row =
        TW_MIN(tw_kernel_states(wave->pitch, TW_FILL_STATES) / TW_FILL_STATES, TW_WARP);
    const int at_once = TW_WARP / wave->lanes_per_row;
    wave->rows_per_warp = at_once * TW_CLAMP(wave->rows / at_once / warps, 1, 16);
    const tw_gpu_kernel kernels[] = {
        TW_TYPED_KERNEL(decoding, fill, "any", TW_FILL_THREADS, 0),
        TW_TYPED_KERNEL(decoding, fill, "float64", TW_FILL_THREADS, 0),
        TW_TYPED_KERNEL(decoding, fill, "float32", TW_FILL_THREADS, 0)};
    const tw_gpu_kernel kernel =
        kernels[wave->scores.kind == TW_OBSERVED_SCORES ? 1 + wave->scores.observed.single : 0];
    const int rows_per_block = wave->rows_per_warp * kernel.threads / TW_WARP;
    return tw_gpu_launch(decoding->context, &kernel, TW_CEIL_DIV(wave->rows, rows_per_block), wave);
}

static tw_status trace(const tw_decoding *decoding, const tw_wave *wave) {
    const tw_viterbi_job *job = decoding->job;
    const int ways =
        wave->matrix.slices ? (int)(job->allowed / job->scores.states) : wave->pitch / TW_QUAD;
    const tw_gpu_kernel kernel = TW_TYPED_KERNEL(decoding, trace, "trace", tw_threads_for(ways), 0);
    return tw_gpu_launch(decoding->context, &kernel, wave->count, wave);
}

static tw_status launch_all(const tw_decoding *decoding, tw_wave *wave, const tw_piece *pieces) {
    tw_context *context = decoding->context;
    const size_t rows = (size_t)wave->rows;
    TW_TRY(tw_gpu_scratch(context, rows * sizeof *wave->states, &wave->states));
    if (has_trellis(decoding)) {
        TW_TRY(tw_gpu_scratch(context, rows * (size_t)tw_row_bytes(decoding), &wave->trellis));
        TW_TRY(fill(decoding, wave));
    }
    TW_TRY(tw_forward_pass(decoding, wave, pieces));
    if (has_trellis(decoding))
        TW_TRY(trace(decoding, wave));
    const int threads = TW_MIN(tw_threads_for(pieces->rows / TW_BLOCK_STEPS), TW_SCORE_THREADS);
    const tw_gpu_kernel score = {&tw_image_viterbi_score, "score", threads, 0};
    return tw_gpu_launch(context, &score, wave->count, wave);
}

/* The pieces and their vectors travel together in `parcel`, which is the pieces themselves if they
 * have none. */
static tw_status run_parcel(const tw_decoding *decoding, tw_wave *wave, tw_piece *pieces,
                            tw_piece *parcel, size_t bytes) {
    tw_context *context = decoding->context;
    const size_t vector_bytes = 2 * (size_t)wave->scores.states * sizeof(double);
    const size_t piece_bytes = (size_t)wave->count * sizeof *pieces;
    TW_TRY(tw_gpu_scratch(context, bytes, &wave->pieces));
    size_t sent = piece_bytes;
    for (size_t i = 0, at = piece_bytes; parcel != pieces && i < (size_t)wave->count; i++) {
        parcel[i] = pieces[i];
        if (!pieces[i].vectors)
            continue;
        memcpy((char *)parcel + at, pieces[i].vectors, vector_bytes);
        parcel[i].vectors = (double *)((char *)wave->pieces + at);
        at += vector_bytes;
        sent = pieces[i].opening == TW_FROM_VECTOR ? at : sent;
    }
    TW_TRY(tw_gpu_copy_in(context, wave->pieces, parcel, sent));
    TW_TRY(launch_all(decoding, wave, pieces));
    TW_TRY(tw_gpu_copy_out(context, parcel, wave->pieces, bytes));
    for (size_t i = 0, at = piece_bytes; parcel != pieces && i < (size_t)wave->count; i++) {
        double *vectors = pieces[i].vectors;
        pieces[i] = parcel[i];
        pieces[i].vectors = vectors;
        if (vectors) {
            memcpy(vectors, (char *)parcel + at, vector_bytes);
            at += vector_bytes;
        }
    }
    return TW_OK;
}

/* Runs as many of the pieces as fit, and at least one. */
static tw_status run_wave(const tw_decoding *decoding, tw_wave *wave, tw_piece *pieces,
                          int64_t count) {
    const double row_bytes = tw_wave_bytes(decoding, 0, 1);
    const double piece_bytes = tw_wave_bytes(decoding, 1, 0);
    const double budget = tw_wave_budget(decoding);
    size_t bytes = 0;
    for (tw_piece *piece = pieces; piece < pieces + count; piece++) {
        /* A thread moves its choices by the quad. */
        const int rows =
            wave->rows +
            (has_trellis(decoding) ? piece->rows : TW_CEIL_DIV(piece->rows, TW_QUAD) * TW_QUAD);
        const double needed =
            (wave->rows + piece->rows) * row_bytes + (wave->count + 1) * piece_bytes;
        if (wave->count && (needed > budget || rows > MOST_ROWS))
            break;
        piece->place = wave->rows;
        wave->rows = rows;
        wave->count++;
        bytes +=
            sizeof *piece + (piece->vectors ? 2 * (size_t)wave->scores.states * sizeof(double) : 0);
    }
    tw_piece *parcel = bytes > (size_t)wave->count * sizeof *pieces ? malloc(bytes) : pieces;
    if (!parcel)
        return TW_OUT_OF_MEMORY(decoding->context);
    const int mark = tw_gpu_scratch_mark(decoding->context);
    tw_shuttle shuttle = {0};
    const bool shuttles = decoding->job->shuttles;
    tw_status status = shuttles ? tw_send_steps(decoding, wave, pieces, &shuttle) : TW_OK;
    if (status == TW_OK)
        status = run_parcel(decoding, wave, pieces, parcel, bytes);
    if (shuttles && status == TW_OK)
        status = tw_fetch_paths(decoding, wave, pieces, &shuttle);
    tw_free_shuttle(&shuttle);
    tw_gpu_scratch_release(decoding->context, mark);
    if (parcel != pieces)
        free(parcel);
    return status;
}

tw_status tw_run_waves(const tw_decoding *decoding, tw_piece *pieces, int64_t count) {
    tw_progress *progress = &decoding->context->progress;
    for (int64_t done = 0;
         done < count && tw_progress_report(progress, (double)done / (double)count);) {
        tw_wave wave = ((const layout *)decoding->state)->model;
        TW_TRY(run_wave(decoding, &wave, pieces + done, count - done));
        done += wave.count;
    }
    return TW_OK;
}
