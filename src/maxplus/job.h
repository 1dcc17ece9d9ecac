/* A (max, +) product as the variants see it. It is the operation's problem, and kernels take it as
 * it is. */
#ifndef TW_MAXPLUS_JOB_H
#define TW_MAXPLUS_JOB_H

#include "primitive/types.h"

typedef struct tw_maxplus_job {
    const void *a, *b;
    void *c;
    int64_t rows, columns, depth; /* below 2^31; only the depth may be 0 */
    tw_type type;
    /* For the GPU's variants: c also keeps what it holds, where that is larger, and must hold no
     * NaN. The run is then one launch, which takes no scratch. */
    bool accumulate;
} tw_maxplus_job;

#endif
