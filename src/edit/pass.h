/* One pass over a batch, on either device. */
#ifndef TW_EDIT_PASS_H
#define TW_EDIT_PASS_H

#include "edit/problem.h"

/* The job's arrays are on `device`, and a call on the GPU has begun. */
tw_status tw_edit_pass(tw_context *context, tw_device device, const tw_edit_job *job,
                       const tw_edit_alphabet *alphabet, const tw_edit_census *census);

#endif
