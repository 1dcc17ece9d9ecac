/* The operation of Viterbi decoding, whose problem is a tw_viterbi_job, and its variants. */
#ifndef TW_VITERBI_VARIANTS_H
#define TW_VITERBI_VARIANTS_H

#include "tune/variant.h"
#include "viterbi/job.h"

extern const tw_operation tw_viterbi_operation;
/* The same with the reference alone, for what another variant leaves undecided. */
extern const tw_operation tw_viterbi_reference;
extern const tw_test_cases tw_viterbi_test_cases;
extern const tw_exercises tw_viterbi_exercises;

tw_predictor tw_viterbi_predict_reference, tw_viterbi_predict_lanes, tw_viterbi_predict_rows,
    tw_viterbi_predict_pruned, tw_viterbi_predict_team, tw_viterbi_predict_thread,
    tw_viterbi_predict_block, tw_viterbi_predict_sparse, tw_viterbi_predict_grid,
    tw_viterbi_predict_product, tw_viterbi_predict_global;
tw_runner tw_viterbi_run_reference, tw_viterbi_run_lanes, tw_viterbi_run_rows,
    tw_viterbi_run_pruned, tw_viterbi_run_team, tw_viterbi_run_thread, tw_viterbi_run_block,
    tw_viterbi_run_sparse, tw_viterbi_run_grid, tw_viterbi_run_product, tw_viterbi_run_global;

#endif
