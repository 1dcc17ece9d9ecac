/* Which homes an extent of a count's work has. */
#ifndef TW_PAIRS_DIVISION_H
#define TW_PAIRS_DIVISION_H

#include "pairs/parts/strips.h"

/* `homes` is a run of the first side's strips. Extents that meet get runs that meet. The job has
 * pairs, which reach so many `degrees`, and the workshop is on the CPU. */
tw_status tw_find_homes(tw_workshop *host, const tw_pairs_job *job, const tw_strips strips[2],
                        double degrees, tw_extent extent, tw_run *homes);

#endif
