/* The sort operation, whose problem is a tw_sort_job, and its reference. */
#ifndef TW_SORT_VARIANTS_H
#define TW_SORT_VARIANTS_H

#include "sort/job.h"
#include "tune/variant.h"

extern const tw_operation tw_sort_operation;
extern const tw_test_cases tw_sort_test_cases;
extern const tw_exercises tw_sort_exercises;

/* Returns false if memory runs out. */
bool tw_sort_reference(const tw_sort_job *job);
tw_predictor tw_sort_predict_reference;
tw_runner tw_sort_run_reference;

#endif
