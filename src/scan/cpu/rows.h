/* The CPU's rows in the table of variants. */
#ifndef TW_SCAN_CPU_ROWS_H
#define TW_SCAN_CPU_ROWS_H

#include "primitive/streaming.h"
#include "scan/variants.h"

tw_predictor tw_scan_predict_blocks;
tw_runner tw_scan_run_blocks;

#define TW_SCAN_CPU_ROW(name, isa)                                                                 \
    {#name "-blocks",       TW_DEVICE_CPU,          isa,                                           \
     {TW_STORES_PARAMETER}, tw_scan_predict_blocks, tw_scan_run_blocks},
#define TW_SCAN_CPU_ROWS TW_FOR_EACH_ISA(TW_SCAN_CPU_ROW)

#endif
