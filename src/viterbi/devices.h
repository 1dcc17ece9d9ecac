/* Running a fast variant on a job, with the copies that takes. It may leave sequences undecided. */
#ifndef TW_VITERBI_DEVICES_H
#define TW_VITERBI_DEVICES_H

#include "primitive/workshop.h"
#include "viterbi/job.h"

/* For a job whose observations and paths are in GPU memory. */
tw_status tw_decode_on_gpu(tw_workshop *gpu, const tw_viterbi_job *job);

/* For one in host memory, on the device that suits it. */
tw_status tw_decode_from_host(tw_context *context, const tw_viterbi_job *job);

#endif
