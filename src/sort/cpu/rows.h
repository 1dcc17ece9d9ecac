/* The CPU's rows in the table of variants. */
#ifndef TW_SORT_CPU_ROWS_H
#define TW_SORT_CPU_ROWS_H

#include "sort/variants.h"

tw_predictor tw_sort_predict_quicksort;
tw_runner tw_sort_run_quicksort;

/* clang-format off */
#define TW_SORT_CPU_ROW(name, isa)                                                                 \
    {#name "-quicksort", TW_DEVICE_CPU, isa, {{0}},                                                \
     tw_sort_predict_quicksort, tw_sort_run_quicksort},
/* clang-format on */

#define TW_SORT_CPU_ROWS TW_FOR_EACH_ISA(TW_SORT_CPU_ROW)

#endif
