/* The sort operation, whose problem is a tw_sort_job, and its variants. */
#ifndef TW_SORT_VARIANTS_H
#define TW_SORT_VARIANTS_H

#include "sort/job.h"
#include "tune/variant.h"

extern const tw_operation tw_sort_operation;
extern const tw_test_cases tw_sort_test_cases;
extern const tw_exercises tw_sort_exercises;

/* Returns false if memory runs out. */
bool tw_sort_reference(const tw_sort_job *job);

tw_predictor tw_sort_predict_reference, tw_sort_predict_quicksort, tw_sort_predict_enumeration,
    tw_sort_predict_bitonic, tw_sort_predict_merge, tw_sort_predict_segments, tw_sort_predict_radix;
tw_runner tw_sort_run_reference, tw_sort_run_quicksort, tw_sort_run_enumeration,
    tw_sort_run_bitonic, tw_sort_run_merge, tw_sort_run_segments, tw_sort_run_radix;

#endif
