/* The cost model of quicksort. */
#include <math.h>

#include "sort/cpu/rows.h"
#include "sort/cpu/team.h"

tw_cost tw_sort_predict_quicksort(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)setting;
    const tw_sort_job *job = problem;
    return tw_share_among_threads(&machine->cpu, job->count * 10e-9 / (1 + isa),
                                  job->count / 16384.);
}
