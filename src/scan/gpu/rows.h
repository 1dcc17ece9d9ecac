/* The GPU's rows in the table of variants. */
#ifndef TW_SCAN_GPU_ROWS_H
#define TW_SCAN_GPU_ROWS_H

#include "scan/variants.h"

#define TW_SCAN_GPU_ROWS

#endif
