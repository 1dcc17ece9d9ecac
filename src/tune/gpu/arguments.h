/* What the host and the kernels of probes.cu agree on. */
#ifndef TW_TUNE_GPU_ARGUMENTS_H
#define TW_TUNE_GPU_ARGUMENTS_H

#include <stdint.h>

enum {
    TW_PROBE_BLOCK = 256,
    TW_GPU_PROBE_INSTRUCTIONS = 512, /* of a round */
    TW_PROBE_STRIDE = 1056           /* words between two loads, so that no cache line has both */
};

typedef struct tw_probe_arguments {
    uint32_t *memory; /* zeros */
    int64_t words;    /* a power of two */
    int64_t rounds;
} tw_probe_arguments;

#endif
