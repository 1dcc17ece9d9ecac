/* Infix mode with too few long targets to fill the lanes and the threads: they are cut into pieces.
 */
#ifndef TW_EDIT_CPU_LONG_TARGETS_H
#define TW_EDIT_CPU_LONG_TARGETS_H

#include "edit/problem.h"

typedef struct tw_edit_pieces {
    int64_t length;    /* the ends that one should have, or 0 if no target is worth cutting */
    int32_t most_rows; /* of a query whose target is cut */
} tw_edit_pieces;

tw_edit_pieces tw_edit_choose_pieces(const tw_context *context, const tw_edit_job *job,
                                     const tw_edit_census *census);

/* Does what tw_edit_cpu_pass would. */
tw_status tw_edit_pass_in_pieces(tw_context *context, const tw_edit_job *job,
                                 const tw_edit_alphabet *alphabet, tw_edit_pieces shape);

#endif
