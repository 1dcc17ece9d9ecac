/* The compaction operation, whose problem is a tw_compact_job, and its reference. */
#ifndef TW_COMPACT_VARIANTS_H
#define TW_COMPACT_VARIANTS_H

#include "compact/job.h"
#include "tune/variant.h"

extern const tw_operation tw_compact_operation;
extern const tw_test_cases tw_compact_test_cases;
extern const tw_exercises tw_compact_exercises;

void tw_compact_reference(const tw_compact_job *job);
tw_predictor tw_compact_predict_reference;
tw_runner tw_compact_run_reference;

#endif
