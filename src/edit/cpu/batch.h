/* A batch on the CPU. */
#ifndef TW_EDIT_CPU_BATCH_H
#define TW_EDIT_CPU_BATCH_H

#include "edit/problem.h"

/* Also checks the offsets. */
void tw_edit_cpu_census(tw_context *context, const tw_edit_job *job, tw_edit_census *census);

/* `census` is that of `job`, and found no fault. It is overwritten. */
tw_status tw_edit_cpu_batch(tw_context *context, const tw_edit_job *job, tw_edit_census *census);

/* One pass of that. */
tw_status tw_edit_cpu_pass(tw_context *context, const tw_edit_job *job,
                           const tw_edit_alphabet *alphabet, const tw_edit_census *census);

/* Adds a stretch of symbols to `seen`, on several threads or, as a surveyor, on one. */
void tw_edit_cpu_survey(tw_context *context, tw_edit_extent extent, int symbol_size,
                        tw_edit_seen *seen);
typedef void tw_edit_surveyor(const uint8_t *symbols, int64_t bytes, int symbol_size,
                              tw_edit_seen *seen);
#define TW_EDIT_DECLARE(name, isa) tw_edit_surveyor tw_edit_survey_##name;
TW_FOR_EACH_ISA(TW_EDIT_DECLARE)
#undef TW_EDIT_DECLARE

#endif
