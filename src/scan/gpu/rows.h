/* The GPU's rows in the table of variants. */
#ifndef TW_SCAN_GPU_ROWS_H
#define TW_SCAN_GPU_ROWS_H

#include "primitive/gpu/tiles.h"
#include "scan/variants.h"

tw_predictor tw_scan_predict_naive, tw_scan_predict_work_efficient, tw_scan_predict_single_pass;
tw_runner tw_scan_run_naive, tw_scan_run_work_efficient, tw_scan_run_single_pass;

/* clang-format off */
#define TW_SCAN_GPU_ROWS                                                                           \
    {"cuda-naive", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                         \
     tw_scan_predict_naive, tw_scan_run_naive},                                                    \
    {"cuda-work-efficient", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                \
     tw_scan_predict_work_efficient, tw_scan_run_work_efficient},                                  \
    {"cuda-single-pass", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {TW_TILE_PARAMETER},                     \
     tw_scan_predict_single_pass, tw_scan_run_single_pass},
/* clang-format on */

#endif
