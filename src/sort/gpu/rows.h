/* The GPU's rows in the table of variants. */
#ifndef TW_SORT_GPU_ROWS_H
#define TW_SORT_GPU_ROWS_H

#include "sort/variants.h"

#define TW_SORT_GPU_ROWS

#endif
