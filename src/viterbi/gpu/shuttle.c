#include "viterbi/gpu/shuttle.h"

#include <stdlib.h>

tw_status tw_send_steps(const tw_decoding *decoding, tw_wave *wave, tw_piece *pieces,
                        tw_shuttle *shuttle) {
    tw_context *context = decoding->context;
    const tw_scores *scores = &decoding->job->scores;
    const int64_t size = (int64_t)tw_step_bytes(scores);
    const size_t rows = (size_t)wave->rows;
    shuttle->firsts = malloc((size_t)wave->count * sizeof *shuttle->firsts);
    shuttle->cargo = tw_aligned_room(rows * (size_t)TW_MAX(size, wave->paths.state_size));
    if (!shuttle->firsts || !shuttle->cargo)
        return TW_OUT_OF_MEMORY(context);
#pragma omp parallel for num_threads(tw_loop_threads(context, (double)rows *(double)size))
    for (int i = 0; i < wave->count; i++) {
        tw_piece *piece = &pieces[i];
        memcpy(shuttle->cargo + piece->place * size,
               tw_past(scores->observed.values, piece->first * size), (size_t)(piece->rows * size));
        shuttle->firsts[i] = piece->first;
        piece->first = piece->place;
    }
    TW_TRY(tw_gpu_scratch(context, rows * (size_t)wave->paths.state_size, &wave->paths.states));
    TW_TRY(tw_gpu_scratch(context, rows * (size_t)size, &wave->scores.observed.values));
    return tw_gpu_copy_in(context, (void *)wave->scores.observed.values, shuttle->cargo,
                          rows * (size_t)size);
}

tw_status tw_fetch_paths(const tw_decoding *decoding, const tw_wave *wave, tw_piece *pieces,
                         const tw_shuttle *shuttle) {
    const int64_t size = wave->paths.state_size;
    TW_TRY(tw_gpu_copy_out(decoding->context, shuttle->cargo, wave->paths.states,
                           (size_t)(wave->rows * size)));
#pragma omp parallel for num_threads(tw_loop_threads(decoding->context, (double)wave->rows))
    for (int i = 0; i < wave->count; i++) {
        tw_piece *piece = &pieces[i];
        piece->first = shuttle->firsts[i];
        if (piece->kept && piece->closing != TW_NO_TRACE)
            memcpy(tw_past(decoding->job->paths.states, (piece->first + piece->from) * size),
                   shuttle->cargo + (piece->place + piece->from) * size,
                   (size_t)((piece->to - piece->from) * size));
    }
    return TW_OK;
}

void tw_free_shuttle(const tw_shuttle *shuttle) {
    free(shuttle->firsts);
    free(shuttle->cargo);
}
