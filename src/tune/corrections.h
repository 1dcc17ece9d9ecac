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

/* A place between two size classes. */
typedef struct tw_size_class {
    int below;
    float beyond;
} tw_size_class;

static inline tw_size_class tw_size_class_of(double seconds) {
    const float place = log2f((float)(seconds * 1e6)) * 0.30103F;
    const float within = TW_CLAMP(place, 0, TW_SIZE_CLASSES - 1);
    const int below = TW_MIN((int)within, TW_SIZE_CLASSES - 2);
    return (tw_size_class){below, within - (float)below};
}

static inline float tw_curve_at(const tw_curve *curve, tw_size_class size) {
    return curve->logs[size.below] * (1 - size.beyond) + curve->logs[size.below + 1] * size.beyond;
}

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

#endif
