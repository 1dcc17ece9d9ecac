/* What must be known of a model's transitions before a job can be planned. */
#ifndef TW_VITERBI_GPU_CENSUS_H
#define TW_VITERBI_GPU_CENSUS_H

#include "viterbi/job.h"

typedef struct tw_transition_census {
    int32_t *degrees; /* in host memory: for each state, how many may come before it */
    double highest;   /* as given, a probability or a score */
    bool valid;
} tw_transition_census;

tw_status tw_count_transitions_on_gpu(tw_context *context, const tw_scores *scores,
                                      tw_transition_census *census);

#endif
