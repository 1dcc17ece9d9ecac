/* Finding the sequences without a path, which a fast variant leaves undecided. That takes only a
 * bit for each state, and so is far quicker than the reference. */
#ifndef TW_VITERBI_DEAD_ENDS_H
#define TW_VITERBI_DEAD_ENDS_H

#include "viterbi/job.h"

/* For a job in host memory. It refuses bad observations first. */
tw_status tw_find_dead_ends(tw_context *context, const tw_viterbi_job *job);

#endif
