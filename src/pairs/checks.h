/* Reading the structs that the public functions of pair counting take. */
#ifndef TW_PAIRS_CHECKS_H
#define TW_PAIRS_CHECKS_H

#include "core/context.h"

/* Checks the count and the pointers, but no point. `name` is for messages: "the catalogue". */
tw_status tw_read_catalogue(tw_context *context, const char *name, const tw_catalogue *given,
                            tw_catalogue *catalogue);

/* Checks the edges too. */
tw_status tw_read_pair_options(tw_context *context, const tw_pair_options *given,
                               tw_pair_options *options);

tw_status tw_read_pair_counts(tw_context *context, const tw_pair_counts *given,
                              tw_pair_counts *counts);

/* The error for a point that is not tw_is_on_sky. */
tw_status tw_refuse_position(tw_context *context, const char *name, int64_t index, double ra,
                             double dec);

#endif
