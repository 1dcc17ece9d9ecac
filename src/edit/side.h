/* The queries, or the targets, of a call that prepares its work on the host. */
#ifndef TW_EDIT_SIDE_H
#define TW_EDIT_SIDE_H

#include "primitive/workshop.h"

typedef struct tw_edit_side {
    const uint8_t *symbols; /* from the first string on; never NULL */
    const int64_t *offsets;
    int64_t count, total; /* strings and symbols */
    int32_t shortest, longest;
} tw_edit_side;

static inline int64_t tw_side_place(const tw_edit_side *side, int64_t index) {
    return side->offsets[index] - side->offsets[0];
}

static inline int32_t tw_side_length(const tw_edit_side *side, int64_t index) {
    return (int32_t)(side->offsets[index + 1] - side->offsets[index]);
}

/* Checks the caller's strings, which are in the memory of the workshop's device. If that is the GPU
 * they are copied to the host, with offsets from 0. `name` is "query" or "target". */
tw_status tw_edit_read_side(tw_workshop *workshop, const char *name, const tw_strings *strings,
                            int32_t symbol_size, tw_edit_side *side);

#endif
