/* The compaction operation, whose problem is a tw_compact_job, and its variants. */
#ifndef TW_COMPACT_VARIANTS_H
#define TW_COMPACT_VARIANTS_H

#include "compact/job.h"
#include "tune/variant.h"

extern const tw_operation tw_compact_operation;
extern const tw_test_cases tw_compact_test_cases;
extern const tw_exercises tw_compact_exercises;

void tw_compact_reference(const tw_compact_job *job);

tw_predictor tw_compact_predict_reference, tw_compact_predict_direct, tw_compact_predict_scanned,
    tw_compact_predict_work_efficient, tw_compact_predict_fused;
tw_runner tw_compact_run_reference, tw_compact_run_direct, tw_compact_run_scanned,
    tw_compact_run_work_efficient, tw_compact_run_fused;

#endif
