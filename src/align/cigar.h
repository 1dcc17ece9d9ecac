/* From tasks to CIGARs. */
#ifndef TW_ALIGN_CIGAR_H
#define TW_ALIGN_CIGAR_H

#include "align/variants.h"

/* Gives each task its place among the edits. One that is all zeros stands for no alignment. */
tw_align_problem tw_align_describe(const tw_edit_corpus *corpus, tw_align_task *tasks,
                                   int64_t count);

/* Writes a task's CIGAR, unless `text` is NULL, and returns its length. */
int64_t tw_align_spell(const tw_align_task *task, const uint32_t *all_edits, char *text);

/* The same for all the tasks of a problem that has its edits. `cigars` are the caller's to free, as
 * below. */
tw_status tw_align_spell_all(tw_context *context, const tw_align_problem *problem,
                             tw_strings *cigars);

/* Aligns at least one task on the corpus's device, as `share` of the call's progress. The text and
 * the offsets of `cigars` are the caller's to free, also after a failure. */
tw_status tw_align_cigars(const tw_align_problem *described, double share, tw_strings *cigars);

#endif
