/* A search whose hits are written as they come, as a table or as PAF. */
#ifndef CLI_SEARCH_HITS_H
#define CLI_SEARCH_HITS_H

#include "search/arguments.h"

void write_hits(tw_context *context, const search_arguments *arguments);

#endif
