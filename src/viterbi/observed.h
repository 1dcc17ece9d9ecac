/* Finding the observation that a call is refused for. A fast variant spends nothing on this: it
 * takes every state to be forbidden at a bad step, and so leaves that sequence undecided. */
#ifndef TW_VITERBI_OBSERVED_H
#define TW_VITERBI_OBSERVED_H

#include "viterbi/job.h"

/* Looks through the undecided sequences of a job in host memory. */
tw_status tw_check_observed(tw_context *context, const tw_viterbi_job *job);

#endif
