/* The nearest centre of every point of a catalogue. */
#ifndef TW_PAIRS_LABELS_H
#define TW_PAIRS_LABELS_H

#include "core/context.h"
#include "pairs/sphere.h"

/* Reports the progress of a whole call. Returns TW_ERROR_ARGUMENT, with no message, if a point is
 * not on the sky. */
tw_status tw_label_points(tw_context *context, const tw_catalogue *catalogue,
                          const tw_vector *centres, int count, int32_t *labels);

#endif
