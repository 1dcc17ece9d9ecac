/* The list of operations, and what this machine can run of them. */
#ifndef TW_API_CATALOGUE_H
#define TW_API_CATALOGUE_H

#include "tune/variant.h"

/* Ends with NULL. */
extern const tw_operation *const tw_operations[];

extern const char tw_gpu_architectures[];

/* Why the context cannot run a variant, or NULL if it can. Starts the GPU to find out. */
const char *tw_variant_obstacle(tw_context *context, const tw_variant *variant);

const tw_variant_info *tw_describe_variant(tw_context *context, const tw_operation *operation,
                                           const tw_variant *variant);

#endif
