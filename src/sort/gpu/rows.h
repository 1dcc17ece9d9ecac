/* The GPU's rows in the table of variants. */
#ifndef TW_SORT_GPU_ROWS_H
#define TW_SORT_GPU_ROWS_H

#include "sort/variants.h"

tw_predictor tw_sort_predict_enumeration, tw_sort_predict_bitonic, tw_sort_predict_merge,
    tw_sort_predict_segments, tw_sort_predict_radix;
tw_runner tw_sort_run_enumeration, tw_sort_run_bitonic, tw_sort_run_merge, tw_sort_run_segments,
    tw_sort_run_radix;

/* `warps` are a block's. Ranking 1 tries atomics first, and 2 uses ballots alone. */
/* clang-format off */
#define TW_SORT_GPU_ROWS                                                                           \
    {"cuda-enumeration", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                   \
     tw_sort_predict_enumeration, tw_sort_run_enumeration},                                        \
    {"cuda-bitonic", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{0}},                                       \
     tw_sort_predict_bitonic, tw_sort_run_bitonic},                                                \
    {"cuda-merge", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {4, 8, 16}}},                       \
     tw_sort_predict_merge, tw_sort_run_merge},                                                    \
    {"cuda-segments", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {8, 16}}},                       \
     tw_sort_predict_segments, tw_sort_run_segments},                                              \
    {"cuda-radix", TW_DEVICE_CUDA, TW_ISA_PORTABLE, {{"warps", {8, 12, 16}}, {"ranking", {1, 2}}}, \
     tw_sort_predict_radix, tw_sort_run_radix},
/* clang-format on */

#endif
