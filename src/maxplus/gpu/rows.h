/* The GPU's rows in the table of variants. */
#ifndef TW_MAXPLUS_GPU_ROWS_H
#define TW_MAXPLUS_GPU_ROWS_H

#include "maxplus/variants.h"

tw_predictor tw_maxplus_predict_global, tw_maxplus_predict_shared;
tw_runner tw_maxplus_run_global, tw_maxplus_run_shared;

/* clang-format off */
#define TW_MAXPLUS_GPU_ROWS                                                                        \
    {"cuda-global", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                        \
     tw_maxplus_predict_global, tw_maxplus_run_global},                                            \
    {"cuda-shared", TW_DEVICE_CUDA, TW_ISA_PORTABLE,                                               \
     {{"rows", {16, 64, 128}}, {"blocks", {1, 2, 3, 4}}, {"pipes", {1, 2}}},                       \
     tw_maxplus_predict_shared, tw_maxplus_run_shared},
/* clang-format on */

#endif
