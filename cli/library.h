/* A command's use of the library: the context, progress, errors and --explain. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include "options.h"

/* Fails if the device cannot be had. */
tw_context *open_context(const common_options *options);

/* Ends the program as for bad usage if there is no such variant. NULL leaves the planner free. */
void force_variant(tw_context *context, const char *operation, const char *variant);

/* Follows a computation. Fails if it did; otherwise prints its warning, and its steps if asked.
 * Sequences without a path are left to the caller, who knows their names. */
void conclude(tw_context *context, tw_status status, const common_options *options);
/* The same for one that has no steps to explain. */
void conclude_quietly(tw_context *context, tw_status status);

#endif
