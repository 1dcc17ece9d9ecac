/* What a job asks of the GPU, beside the sweep itself. */
#ifndef TW_SEARCH_GPU_SWEEP_H
#define TW_SEARCH_GPU_SWEEP_H

#include "search/gpu/arguments.h"
#include "search/job.h"

/* Gives the GPU the job's pieces and their text, if a sweep can take them. */
tw_status tw_search_prepare_gpu(tw_search_job *job);

/* Sets `mask` to tw_search_keeps, for a sink in GPU memory. */
tw_status tw_search_mark_on_gpu(tw_context *context, const tw_search_sink *sink, int64_t count,
                                uint8_t *mask);

#endif
