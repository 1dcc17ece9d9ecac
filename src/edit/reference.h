/* The definition of the answer: the textbook recurrence, one cell at a time. */
#ifndef TW_EDIT_REFERENCE_H
#define TW_EDIT_REFERENCE_H

#include "core/context.h"

typedef struct tw_edit_string {
    const void *symbols;
    int32_t length;
    int32_t symbol_size;
    bool backward;
} tw_edit_string;

typedef struct tw_edit_match {
    int32_t distance, start, end;
} tw_edit_match;

/* `column` has room for the query's length plus one. */
tw_edit_match tw_edit_reference(tw_edit_string query, tw_edit_string target, tw_edit_mode mode,
                                int64_t *column);

#endif
