/* The checks of a call's structs, which read none of its arrays. */
#ifndef TW_VITERBI_CHECKS_H
#define TW_VITERBI_CHECKS_H

#include "core/context.h"

typedef struct tw_viterbi_call {
    tw_memory memory;
    tw_hmm model; /* without the arrays that the observations have no use for */
    tw_observations observations;
    tw_viterbi_options options;
    tw_viterbi_results results;
} tw_viterbi_call;

tw_status tw_read_viterbi_call(tw_context *context, const tw_hmm *model,
                               const tw_observations *observations,
                               const tw_viterbi_options *options, const tw_viterbi_results *results,
                               tw_viterbi_call *call);

/* For GPU memory, this comes after tw_gpu_begin. */
tw_status tw_check_viterbi_pointers(tw_context *context, const tw_viterbi_call *call);

#endif
