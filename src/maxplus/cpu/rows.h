/* The CPU's rows in the table of variants. */
#ifndef TW_MAXPLUS_CPU_ROWS_H
#define TW_MAXPLUS_CPU_ROWS_H

#include "maxplus/variants.h"

tw_predictor tw_maxplus_predict_tiles;
tw_runner tw_maxplus_run_tiles;

#define TW_MAXPLUS_CPU_ROW(name, isa)                                                              \
    {#name "-tiles", TW_DEVICE_CPU, isa, {{0}}, tw_maxplus_predict_tiles, tw_maxplus_run_tiles},
#define TW_MAXPLUS_CPU_ROWS TW_FOR_EACH_ISA(TW_MAXPLUS_CPU_ROW)

#endif
