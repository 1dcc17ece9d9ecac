/* For a job that stays on the host: takes the observations of one wave's pieces to the GPU, and
 * their paths back. Meanwhile a piece's steps are numbered as its rows in the wave are. */
#ifndef TW_VITERBI_GPU_SHUTTLE_H
#define TW_VITERBI_GPU_SHUTTLE_H

#include "viterbi/gpu/arguments.h"
#include "viterbi/pieces/engine.h"

typedef struct tw_shuttle {
    int64_t *firsts; /* the pieces' own */
    char *cargo;
} tw_shuttle;

/* Points the wave at scratch memory. The shuttle must be freed, even if this fails. */
tw_status tw_send_steps(const tw_decoding *decoding, tw_wave *wave, tw_piece *pieces,
                        tw_shuttle *shuttle);
tw_status tw_fetch_paths(const tw_decoding *decoding, const tw_wave *wave, tw_piece *pieces,
                         const tw_shuttle *shuttle);
void tw_free_shuttle(const tw_shuttle *shuttle);

#endif
