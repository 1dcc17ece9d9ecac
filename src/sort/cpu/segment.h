/* The two ways to sort segments. */
#ifndef TW_SORT_CPU_SEGMENT_H
#define TW_SORT_CPU_SEGMENT_H

#include "sort/cpu/team.h"

/* `count` keys from `start` on. They are one segment, or several that are too short to share among
 * threads and take their passes together. */
typedef struct tw_stretch {
    int64_t start, count;
    int64_t segments;
    const int64_t *offsets; /* of those, if there are several */
} tw_stretch;

/* Copies all keys to where they will be sorted. Returns whether any is a NaN or -0. */
bool tw_copy_keys(tw_team *team);

/* Sorts copied keys. If any is a NaN or -0, the scratch has room for them all; else it is NULL. */
void tw_sort_keys(tw_team *team, tw_stretch stretch, void *scratch);

/* The bytes of scratch that tw_sort_by_tags needs for each key. */
int tw_tag_scratch_size(const tw_sort_job *job);

/* Sorts keys with values or for their indices. The scratch is aligned to 8 bytes. */
void tw_sort_by_tags(tw_team *team, tw_stretch all, void *scratch);

#endif
