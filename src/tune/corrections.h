/* What timing the variants has shown of the model's errors on one device.
 *
 * A prediction is multiplied by a factor for its variant, and one for the value of each parameter.
 * Each factor is a curve over the size classes, which are the decades of the predicted time. It is
 * interpolated between them, so that two candidates never fall on different sides of a step. */
#ifndef TW_TUNE_CORRECTIONS_H
#define TW_TUNE_CORRECTIONS_H

#include "tune/variant.h"

enum { TW_SIZE_CLASSES = 6 };                 /* 1 us, 10 us ... 100 ms */
static const double tw_widest_correction = 8; /* of one factor, either way */

typedef struct tw_curve {
    float logs[TW_SIZE_CLASSES]; /* of the factors */
} tw_curve;

typedef struct tw_correction {
    tw_curve variant;
    tw_curve values[TW_MAX_PARAMETERS][TW_MAX_VALUES];
} tw_correction;

typedef struct tw_corrections {
    int count;
    struct {
        const tw_variant *variants; /* an operation's table */
        tw_correction *of_each;
    } operations[TW_MAX_OPERATIONS];
} tw_corrections;

/* One for each of the operation's variants, or NULL if it has none. */
tw_correction *tw_corrections_of(const tw_corrections *all, const tw_operation *operation);
/* The same, but made if need be. NULL if memory runs out. */
tw_correction *tw_add_corrections(tw_corrections *all, const tw_operation *operation);
void tw_drop_corrections(tw_corrections *all);

double tw_corrected_seconds(const tw_correction *correction, const tw_plan *plan);

/* A plan, with its uncorrected prediction, and the time that it took on one of several jobs. */
typedef struct tw_observation {
    tw_plan plan;
    int job; /* counts from 0 */
    double seconds;
} tw_observation;

/* Adds the corrections that best explain what was observed. Returns false if memory runs out. */
bool tw_learn_corrections(tw_corrections *all, const tw_operation *operation,
                          const tw_observation *observations, int count);

#endif
