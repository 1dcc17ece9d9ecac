/* The two ways to sort a segment, which is `count` keys from `start` on. */
#ifndef TW_SORT_CPU_SEGMENT_H
#define TW_SORT_CPU_SEGMENT_H

#include "sort/cpu/team.h"

/* Copies all keys to where they will be sorted. Returns whether any is a NaN or -0. */
bool tw_copy_keys(tw_team *team);

/* Sorts copied keys. If any is a NaN or -0, the scratch has room for them all; else it is NULL. */
void tw_sort_keys(tw_team *team, int64_t start, int64_t count, void *scratch);

/* The bytes of scratch that tw_sort_by_tags needs for each key. */
int tw_tag_scratch_size(const tw_sort_job *job);

/* Sorts keys with values or for their indices. The scratch is aligned to 8 bytes. */
void tw_sort_by_tags(tw_team *team, int64_t start, int64_t count, void *scratch);

#endif
