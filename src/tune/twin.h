/* A second context, on which a thread of its own works beside the caller's. It has its own streams
 * and staging buffers, so that one of the two can copy while the other computes. */
#ifndef TW_TUNE_TWIN_H
#define TW_TUNE_TWIN_H

#include "tune/planner.h"

/* The context's twin, with its settings and ready for `device`, or NULL if it can have none. It is
 * cancelled with the context. Its thread starts its progress. */
tw_context *tw_ready_twin(tw_context *context, tw_device device);

void tw_free_twin(tw_context *context);

#endif
