/* From a finished ledger to the counts that the caller asked for. */
#ifndef TW_PAIRS_TOTALS_H
#define TW_PAIRS_TOTALS_H

#include "pairs/job.h"

void tw_write_counts(const tw_pairs_job *job, const tw_pair_counts *counts);

#endif
