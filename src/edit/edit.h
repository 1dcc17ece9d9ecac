/* The steps of tw_edit_batch, for the calls that build on it. */
#ifndef TW_EDIT_EDIT_H
#define TW_EDIT_EDIT_H

#include "core/context.h"
#include "edit/job.h"

/* Each checks its arguments, and fills in their part of a job. `given` options may be NULL. */
tw_status tw_edit_read_options(tw_context *context, const tw_edit_options *given, tw_edit_job *job);
tw_status tw_edit_read_arrays(tw_context *context, const tw_strings *queries,
                              const tw_strings *targets, const tw_edit_results *given,
                              tw_edit_job *job);

/* Runs a job of at least one pair in host memory, on the device that suits it. */
tw_status tw_edit_from_host(tw_context *context, const tw_edit_job *job);

#endif
