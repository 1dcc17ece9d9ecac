/* The distance of every query to every target, as a wide table or a .npy array. It is computed and
 * written a block of rows at a time. */
#ifndef CLI_SEARCH_MATRIX_H
#define CLI_SEARCH_MATRIX_H

#include "edit/matching.h"

void write_matrix(tw_context *context, const matching_options *matching);

#endif
