/* The scan operation, whose problem is a tw_scan_job, and its variants. */
#ifndef TW_SCAN_VARIANTS_H
#define TW_SCAN_VARIANTS_H

#include "scan/job.h"
#include "tune/variant.h"

extern const tw_operation tw_scan_operation;
extern const tw_test_cases tw_scan_test_cases;
extern const tw_exercises tw_scan_exercises;

void tw_scan_reference(const tw_scan_job *job);

tw_predictor tw_scan_predict_reference, tw_scan_predict_blocks, tw_scan_predict_naive,
    tw_scan_predict_work_efficient, tw_scan_predict_single_pass;
tw_runner tw_scan_run_reference, tw_scan_run_blocks, tw_scan_run_naive, tw_scan_run_work_efficient,
    tw_scan_run_single_pass;

/* The total of the last segment of a job in host memory, as a value of its arithmetic. Its count is
 * a power of two, and at least TW_SCAN_SMALLEST_BLOCK. */
enum { TW_SCAN_SMALLEST_BLOCK = 256 };
uint64_t tw_scan_total_of_block(const tw_scan_job *job, tw_isa isa);

#endif
