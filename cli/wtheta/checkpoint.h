/* The exact totals of a run so far, in a JSON file that docs/wtheta.md defines. Only rank 0 touches
 * it. Elsewhere, and without --checkpoint, these functions do nothing. */
#ifndef CLI_WTHETA_CHECKPOINT_H
#define CLI_WTHETA_CHECKPOINT_H

#include "wtheta/measurement.h"
#include "wtheta/stored.h"

typedef struct {
    stored_file file; /* it has no name if there is nothing to do */
    double interval, saved_at;
    bool behind; /* whether the file lacks something that has been counted */
} checkpoint;

/* Reads the file if it exists, and fails as read_stored does. */
checkpoint open_checkpoint(const wtheta_arguments *arguments, const bins *edges);

/* Gives each term its totals so far. Fails if they are damaged or of other catalogues. */
void resume(tw_context *context, checkpoint *progress, const survey *all, measurement *result);

/* Follows each addition to the totals, and saves them if that is due. */
void keep_up(checkpoint *progress, const measurement *result);

/* Saves what is left. */
void close_checkpoint(checkpoint *progress, const measurement *result);

#endif
