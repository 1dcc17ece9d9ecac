/* A batch on the GPU. */
#ifndef TW_EDIT_GPU_BATCH_H
#define TW_EDIT_GPU_BATCH_H

#include "edit/problem.h"

/* `memory` says where the job's arrays are. Host arrays have had their offsets checked. */
tw_status tw_edit_gpu_batch(tw_context *context, const tw_edit_job *job, tw_memory memory);

/* One pass over a job in GPU memory. It leaves scratch behind. */
tw_status tw_edit_gpu_pass(tw_context *context, const tw_edit_job *job,
                           const tw_edit_alphabet *alphabet, const tw_edit_census *census);

/* The predicted seconds to copy a job in host memory, survey it, and bring its results back. */
double tw_edit_gpu_overhead(const tw_context *context, const tw_edit_job *job);

/* About what a job in host memory takes of the GPU's. */
double tw_edit_gpu_bytes(const tw_edit_job *job);

#endif
