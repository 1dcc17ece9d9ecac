/* One hit of a search. */
#ifndef CLI_FORMATS_HIT_H
#define CLI_FORMATS_HIT_H

#include <stdbool.h>

#include "truewarp.h"

typedef struct {
    int64_t query, target, distance;
    bool reversed;
    int64_t start, end; /* 0 unless they are reported */
    const tw_strings *cigars;
    int64_t cigar; /* its place among those */
} hit;

#endif
