/* A command's use of the library: the context, progress, errors and --explain. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include "options.h"

const char *device_name(tw_device device);

/* Fails if the device cannot be had. */
tw_context *open_context(const common_options *options);

/* For results that are written during the computation: if they go to a terminal, progress would
 * garble them, and is not shown. */
void keep_progress_from_results(tw_context *context, const common_options *options);
/* Makes the next call's progress that of `count` items, from `first` on, out of `total`. */
void begin_part(int64_t first, int64_t count, int64_t total);
/* The same for a stream, whose total is a guess, or 0 for none. It also tells the planner how much
 * work this rank has ahead. */
void begin_batch(tw_context *context, int64_t first, int64_t count, int64_t total);

/* Ends the program as for bad usage if there is no such variant. NULL leaves the planner free. */
void force_variant(tw_context *context, const char *operation, const char *variant);

/* Follows a computation. Fails if it did; otherwise prints its warning, and its steps if asked.
 * Sequences without a path are left to the caller, who knows their names. */
void conclude(tw_context *context, tw_status status, const common_options *options);
/* The same for one that has no steps to explain. */
void conclude_quietly(tw_context *context, tw_status status);

#endif
