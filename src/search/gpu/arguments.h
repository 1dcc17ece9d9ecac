/* What the host and the kernels agree on: the kernels' arguments, shapes and names. */
#ifndef TW_SEARCH_GPU_ARGUMENTS_H
#define TW_SEARCH_GPU_ARGUMENTS_H

#include "cuda/queue.h"
#include "search/sweep.h"

enum { TW_SEARCH_WARPS = 4, TW_SEARCH_HELPER_BLOCK = 256 };

/* The compiled shapes, as EACH(words of a pattern, layers, swaps), by rising words. A symbol has a
 * code of one byte in each layer, and matches where all its codes do. */
#define TW_SEARCH_WORD_COUNTS 1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64
/* clang-format off */
#define TW_SEARCH_SHAPES(EACH)                                                                     \
    EACH(1, 1, 0) EACH(2, 1, 0) EACH(3, 1, 0) EACH(4, 1, 0) EACH(5, 1, 0) EACH(6, 1, 0)            \
    EACH(8, 1, 0) EACH(12, 1, 0) EACH(16, 1, 0) EACH(24, 1, 0) EACH(32, 1, 0)                      \
    EACH(48, 1, 0) EACH(64, 1, 0)                                                                  \
    EACH(1, 1, 1) EACH(2, 1, 1) EACH(4, 1, 1) EACH(8, 1, 1) EACH(16, 1, 1)                         \
    EACH(1, 2, 0) EACH(4, 2, 0) EACH(8, 2, 0) EACH(16, 2, 0) EACH(1, 2, 1) EACH(4, 2, 1)
/* clang-format on */

/* The words between two codes in a table. An odd count of 16-byte loads keeps eight neighbouring
 * codes in different banks. */
#define TW_SEARCH_STRIDE(words) ((words) <= 2 ? (words) : 4 * (TW_CEIL_DIV(words, 4) | 1))

/* The targets as codes, each piece in whole blocks, and the layers of a block side by side. */
typedef struct tw_search_text {
    const tw_search_piece *pieces;
    int64_t piece_count, block_count;
    const tw_search_outline *outlines; /* of each 32 pieces, or NULL like the job's letters */
    const uint32_t *letters;
    uint8_t *codes;
    int32_t layers, code_count; /* the latter of all layers */
    uint8_t code_of[256];       /* for one layer. IUPAC codes are their sets of bases */
} tw_search_text;

typedef struct tw_search_coding {
    tw_search_text text;
    tw_edit_job job;
    const int64_t *target_offsets;
} tw_search_coding;

typedef struct tw_search_sweeping {
    tw_search_text text;
    tw_search_sink sink;
    const uint8_t *queries;
    bool iupac;
    float steps_per_edit;
    const tw_search_pattern *patterns;
    uint32_t pattern_count, slices;
    tw_gpu_queue *queue;
} tw_search_sweeping;

typedef struct tw_search_marking {
    tw_search_sink sink;
    int64_t count;
    uint8_t *mask;
} tw_search_marking;

#endif
