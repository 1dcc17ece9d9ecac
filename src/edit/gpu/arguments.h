/* What the host and the kernels agree on: the kernels' arguments, shapes and names. */
#ifndef TW_EDIT_GPU_ARGUMENTS_H
#define TW_EDIT_GPU_ARGUMENTS_H

#include "cuda/queue.h"
#include "edit/alphabet.h"
#include "edit/band.h"
#include "edit/census.h"

enum {
    TW_EDIT_CHUNK = 16,  /* columns that a lane advances between two hand-overs */
    TW_EDIT_BLOCK = 128, /* a warp for each scheduler of a multiprocessor */
    TW_EDIT_HELPER_BLOCK = 256
};

/* The compiled shapes, as EACH(words of a lane, planes). Up to 8 planes are chosen bits of bytes.
 * 4 are the bases of IUPAC codes. 16 and 32 are the low half, and all, of 32-bit symbols. */
#define TW_EDIT_BYTE_SHAPES(EACH, words) EACH(words, 2) EACH(words, 3) EACH(words, 5) EACH(words, 8)
#define TW_EDIT_ALL_SHAPES(EACH, words)                                                            \
    TW_EDIT_BYTE_SHAPES(EACH, words) EACH(words, 16) EACH(words, 32)
/* clang-format off */
#define TW_EDIT_WAVEFRONT_SHAPES(EACH)                                                             \
    TW_EDIT_ALL_SHAPES(EACH, 1) TW_EDIT_ALL_SHAPES(EACH, 2) TW_EDIT_BYTE_SHAPES(EACH, 3)           \
    TW_EDIT_ALL_SHAPES(EACH, 4) TW_EDIT_BYTE_SHAPES(EACH, 8) EACH(1, 4) EACH(4, 4)
#define TW_EDIT_SWAP_SHAPES(EACH) EACH(1, 4) EACH(1, 8) EACH(1, 32) EACH(4, 4) EACH(4, 8)
#define TW_EDIT_GROUP_SHAPES(EACH)                                                                 \
    TW_EDIT_WAVEFRONT_SHAPES(EACH) TW_EDIT_BYTE_SHAPES(EACH, 5) TW_EDIT_BYTE_SHAPES(EACH, 6)       \
    EACH(16, 2) EACH(16, 3)
/* clang-format on */

/* An edge is stored with its offers of swaps, and a stamp of the strip that left it. The stamps of
 * strips that run at once differ, and none is 0. */
enum { TW_EDIT_STAMP_SHIFT = 48 };
TW_SHARED uint32_t tw_edit_stamp(int32_t strip) {
    return (uint32_t)(strip + 0xFFFF) % 0xFFFF + 1;
}

/* For bytes: the factor that moves each plane's bit to the top of its byte. */
typedef struct tw_edit_lifts {
    uint32_t factors[8];
} tw_edit_lifts;

typedef struct tw_edit_survey {
    tw_edit_census census;
    tw_edit_seen seen;
    int64_t query_bytes, target_bytes;
} tw_edit_survey;

typedef struct tw_edit_survey_arguments {
    tw_edit_job job;
    tw_edit_survey *survey;
} tw_edit_survey_arguments;

typedef struct tw_edit_key_arguments {
    tw_edit_job job;
    uint32_t *keys;
} tw_edit_key_arguments;

typedef struct tw_edit_group_arguments {
    tw_edit_job job;
    tw_edit_lifts lifts;
    const int64_t *order;
    int64_t first_slot, end_slot;
    int32_t lanes; /* of a pair */
    uint32_t tickets;
    tw_gpu_queue *queue;
} tw_edit_group_arguments;

/* One pass of the wavefront over one pair. */
typedef struct tw_edit_task {
    tw_edit_pair pair;
    int64_t index;
    int64_t first_edge;
    int32_t k;
    int32_t distance; /* set by the pass: an upper bound, exact if it is at most k */
} tw_edit_task;

/* A pass leaves a row of edges for each end that it works from. */
TW_SHARED int64_t tw_edit_edges_per_end(int32_t n) {
    return TW_CEIL_DIV(n, TW_EDIT_CHUNK) + 1; /* a row is read back in overlapping pairs */
}

TW_SHARED bool tw_edit_task_decided(const tw_edit_task *task) {
    return task->distance <= task->k || task->k >= task->pair.limit;
}

typedef struct tw_edit_wavefront_arguments {
    tw_edit_job job;
    tw_edit_lifts lifts;
    const int64_t *order; /* with first_slot, only for listing the tasks */
    int64_t first_slot;
    tw_edit_task *tasks;
    uint32_t task_count;
    uint32_t ends;
    unsigned long long *edges;
    uint32_t tickets;
    tw_gpu_queue *queue;
} tw_edit_wavefront_arguments;

#endif
