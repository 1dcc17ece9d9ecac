/* The GPU's rows in the table of variants. */
#ifndef TW_COMPACT_GPU_ROWS_H
#define TW_COMPACT_GPU_ROWS_H

#include "compact/variants.h"
#include "primitive/gpu/tiles.h"

tw_predictor tw_compact_predict_work_efficient, tw_compact_predict_fused;
tw_runner tw_compact_run_work_efficient, tw_compact_run_fused;

/* clang-format off */
#define TW_COMPACT_GPU_ROWS                                                                        \
    {"cuda-work-efficient", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                \
     tw_compact_predict_work_efficient, tw_compact_run_work_efficient},                            \
    {"cuda-fused", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {TW_TILE_PARAMETER},                           \
     tw_compact_predict_fused, tw_compact_run_fused},
/* clang-format on */

#endif
