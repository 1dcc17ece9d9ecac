/* The CPU's rows in the table of variants. */
#ifndef TW_SCAN_CPU_ROWS_H
#define TW_SCAN_CPU_ROWS_H

#include "scan/variants.h"

#define TW_SCAN_CPU_ROWS

#endif
