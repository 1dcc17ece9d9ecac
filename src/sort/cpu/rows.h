/* The CPU's rows in the table of variants. */
#ifndef TW_SORT_CPU_ROWS_H
#define TW_SORT_CPU_ROWS_H

#include "sort/variants.h"

#define TW_SORT_CPU_ROWS

#endif
