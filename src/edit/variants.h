/* The edit distance operation, and the functions in its table of variants. */
#ifndef TW_EDIT_VARIANTS_H
#define TW_EDIT_VARIANTS_H

#include "tune/variant.h"

extern const tw_operation tw_edit_operation;
extern const tw_test_cases tw_edit_test_cases;
extern const tw_exercises tw_edit_exercises;

/* Where each parameter stands in a setting. */
enum { TW_EDIT_WORDS, TW_EDIT_WARPS, TW_EDIT_ENDS, TW_EDIT_BAND };

tw_predictor tw_edit_predict_reference, tw_edit_predict_lanes, tw_edit_predict_diagonals,
    tw_edit_predict_furthest, tw_edit_predict_bands, tw_edit_predict_strips,
    tw_edit_predict_pipeline;
tw_runner tw_edit_run_reference;

#define TW_EDIT_DECLARE(name, isa)                                                                 \
    tw_runner tw_edit_run_lanes_##name, tw_edit_run_diagonals_##name, tw_edit_run_furthest_##name, \
        tw_edit_run_bands_##name, tw_edit_run_strips_##name, tw_edit_run_pipeline_##name;
TW_FOR_EACH_ISA(TW_EDIT_DECLARE)
#undef TW_EDIT_DECLARE

tw_predictor tw_edit_predict_thread, tw_edit_predict_warp, tw_edit_predict_wavefront;
tw_runner tw_edit_run_thread, tw_edit_run_warp, tw_edit_run_wavefront;

#endif
