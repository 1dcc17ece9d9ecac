/* The CPU's rows in the table of variants. */
#ifndef TW_COMPACT_CPU_ROWS_H
#define TW_COMPACT_CPU_ROWS_H

#include "compact/variants.h"
#include "primitive/streaming.h"

tw_predictor tw_compact_predict_direct, tw_compact_predict_scanned;
tw_runner tw_compact_run_direct, tw_compact_run_scanned;

/* clang-format off */
#define TW_COMPACT_CPU_ROW(method, name, isa)                                                      \
    {#name "-" #method, TW_DEVICE_CPU, isa, {TW_STORES_PARAMETER},                                 \
     tw_compact_predict_##method, tw_compact_run_##method},
/* clang-format on */
#define TW_COMPACT_CPU_METHODS(name, isa)                                                          \
    TW_COMPACT_CPU_ROW(direct, name, isa) TW_COMPACT_CPU_ROW(scanned, name, isa)
#define TW_COMPACT_CPU_ROWS TW_FOR_EACH_ISA(TW_COMPACT_CPU_METHODS)

#endif
