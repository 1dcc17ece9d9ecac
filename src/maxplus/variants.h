/* The (max, +) product, whose problem is a tw_maxplus_job, and its variants. */
#ifndef TW_MAXPLUS_VARIANTS_H
#define TW_MAXPLUS_VARIANTS_H

#include "maxplus/job.h"
#include "tune/variant.h"

extern const tw_operation tw_maxplus_operation;
extern const tw_test_cases tw_maxplus_test_cases;
extern const tw_exercises tw_maxplus_exercises;

void tw_maxplus_reference(const tw_maxplus_job *job);

tw_predictor tw_maxplus_predict_reference, tw_maxplus_predict_tiles, tw_maxplus_predict_global,
    tw_maxplus_predict_shared;
tw_runner tw_maxplus_run_reference, tw_maxplus_run_tiles, tw_maxplus_run_global,
    tw_maxplus_run_shared;

/* For a caller that queues many products: the cheapest setting of cuda-shared, or of cuda-global.
 * It reads only the job's sizes. The cost is the time that a run adds to a busy stream. */
tw_plan tw_maxplus_gpu_plan(const tw_machine *machine, const tw_maxplus_job *job, bool shared);

/* Makes that into a plan for two parts of the job that run at once, and returns the rows of the
 * first. If it returns 0, the job is better left whole. */
int64_t tw_maxplus_halve_plan(const tw_machine *machine, const tw_maxplus_job *job, tw_plan *plan);

#endif
