/* The CPU's rows in the table of variants. */
#ifndef TW_COMPACT_CPU_ROWS_H
#define TW_COMPACT_CPU_ROWS_H

#include "compact/variants.h"

#define TW_COMPACT_CPU_ROWS

#endif
