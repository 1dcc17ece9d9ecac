/* Has edit distance check a list of windows, on the job's device, and gives the sink what it finds.
 */
#ifndef TW_SEARCH_WINDOWS_H
#define TW_SEARCH_WINDOWS_H

#include "search/job.h"

/* A pattern and a target, or if ends are listed those from `first_end` to `last_end`. */
typedef struct tw_search_window {
    const tw_search_pattern *pattern;
    int32_t target;
    int32_t first_end, last_end;
    int32_t limit; /* no distance above it is reported, nor above the pattern's bound */
} tw_search_window;

/* Gathers windows, and checks them whenever it is full. */
typedef struct tw_search_checker {
    tw_search_job *job;
    bool scout; /* whether bounds are so loose that a pass for each window's best end should go
                   first */
    double span, expected; /* of the call's progress, and the windows that make it up */
    tw_search_window *windows;
    int64_t count, room, ends;
    double most_bytes; /* of the device's memory */
} tw_search_checker;

/* Takes over the step's span of progress, and memory from the job's workshop. */
tw_status tw_search_open_checker(tw_search_job *job, double expected, bool scout,
                                 tw_search_checker *checker);
tw_status tw_search_add_window(tw_search_checker *checker, tw_search_window window);
/* Checks the windows that are waiting. */
tw_status tw_search_check(tw_search_checker *checker);

/* The predicted cost of so many windows for a problem's patterns, each with so many columns. */
tw_cost tw_search_predict_windows(const tw_machine *machine, const tw_search_problem *problem,
                                  tw_device device, double windows, double columns, double limit);

#endif
