/* The definition of the answer: the textbook recurrence, one cell at a time. */
#ifndef TW_EDIT_REFERENCE_H
#define TW_EDIT_REFERENCE_H

#include "core/context.h"
#include "edit/job.h"

typedef struct tw_edit_string {
    const void *symbols;
    int32_t length;
    int32_t symbol_size;
    bool backward;
} tw_edit_string;

typedef struct tw_edit_match {
    int32_t distance, start, end;
} tw_edit_match;

enum { TW_EDIT_REFERENCE_COLUMNS = 3 };

/* `columns` has room for TW_EDIT_REFERENCE_COLUMNS times the query's length plus one. `last_row`,
 * unless it is NULL, gets the best match for each end from 0 to the target's length. */
tw_edit_match tw_edit_reference(tw_edit_string query, tw_edit_string target, tw_edit_rule rule,
                                int64_t *columns, tw_edit_match *last_row);

#endif
