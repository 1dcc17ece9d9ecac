/* Learning corrections from the times that plans took. */
#ifndef TW_TUNE_LEARNING_H
#define TW_TUNE_LEARNING_H

#include "tune/corrections.h"

/* A plan, with its uncorrected prediction, and the time that it took on one of several jobs. */
typedef struct tw_observation {
    tw_plan plan;
    int job; /* rises from 0 */
    double seconds;
} tw_observation;

/* Adds the corrections that best explain what was observed, as far as they also help on jobs that
 * they were not learned from. A job's observations stand together. Returns false if memory runs
 * out. */
bool tw_learn_corrections(tw_corrections *all, const tw_operation *operation,
                          const tw_observation *observations, int count);

#endif
