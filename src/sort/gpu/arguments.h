/* What the host hands to the sort kernels, and the sizes on which both must agree. */
#ifndef TW_SORT_GPU_ARGUMENTS_H
#define TW_SORT_GPU_ARGUMENTS_H

#include "cuda/board.h"
#include "cuda/queue.h"
#include "sort/job.h"

enum { TW_SORT_MOST_THREADS = 512, TW_BITONIC_THREADS = 256 };

/* Keys with their values. As a source, NULL values stand for the keys' indices. */
typedef struct tw_sort_arrays {
    void *keys, *values;
} tw_sort_arrays;

TW_SHARED tw_sort_arrays tw_sort_input(const tw_sort_job *job) {
    tw_sort_arrays input = {(void *)job->keys, (void *)job->values};
    return input;
}

/* A sort that moves everything several times goes to and fro between its output and spare arrays.
 * This is where a move goes if `later` moves follow it. */
TW_SHARED tw_sort_arrays tw_sort_destination(const tw_sort_job *job, tw_sort_arrays spare,
                                             int later) {
    tw_sort_arrays output = {job->sorted, job->sorted_values};
    return later % 2 ? spare : output;
}

/* The least level with 2^level >= count, which must be positive. */
TW_SHARED int tw_level_of(int64_t count) {
    const uint64_t last = (uint64_t)count - 1;
    return last >> 32 ? 33 + tw_log2((uint32_t)(last >> 32))
           : last     ? 1 + tw_log2((uint32_t)last)
                      : 0;
}

/* ---- The bitonic network ----
 * It sorts items: ranks, or where ties show, ranks above the keys' places in twice the bits. */

#define TW_THREAD_ITEMS(item_size) (64 / (item_size))

/* Items of shared memory for a warp, with padding that keeps a transposition free of conflicts. */
#define TW_WARP_ROOM(item_size, thread_items) ((TW_WARP + (item_size) / 4) * (thread_items))

typedef struct tw_bitonic_arguments {
    tw_sort_job job;
    void *items;
    int level;  /* the sorted runs are growing to 2^level items */
    int stride; /* for a step across tiles: partners are about 2^stride apart */
    bool first, last;
} tw_bitonic_arguments;

/* ---- Segments and merging ---- */

/* A warp sorts segments of up to 2^TW_SHORT_LEVEL keys, with 2^TW_LANE_LEVEL in each lane. */
enum { TW_LANE_LEVEL = 3, TW_SHORT_LEVEL = 8, TW_SHORT_THREADS = 128, TW_MOST_TILE_LEVELS = 16 };

/* Segments of 32-bit items get a network that fits their length, with up to so many items in a
 * thread. A block for medium segments then has half the threads, and more registers for each. */
enum { TW_MOST_THREAD_ITEMS = 32 };
#define TW_MEDIUM_ITEMS(item_size)                                                                 \
    ((item_size) == 4 ? TW_MOST_THREAD_ITEMS : TW_THREAD_ITEMS(item_size))
#define TW_MEDIUM_BLOCKS(item_size) ((item_size) == 4 ? 3 : 2)

/* The lanes that share a short segment of such items. */
TW_SHARED int tw_group_lanes(int length) {
    return 1 << tw_level_of(TW_CEIL_DIV(length, TW_MOST_THREAD_ITEMS));
}

/* One tile's worth of a segment that is longer than a tile. */
typedef struct tw_chunk {
    int64_t start, length; /* of the segment */
    int64_t offset;        /* in it */
} tw_chunk;

/* How much the warps have put on the lists. Bad offsets can make that more than there is room for.
 */
typedef struct tw_list_counts {
    unsigned long long medium[TW_MOST_TILE_LEVELS]; /* by level */
    unsigned long long chunks, longest;
} tw_list_counts;

typedef struct tw_merge_arguments {
    tw_sort_job job;
    tw_sort_arrays spare;
    tw_gpu_board board; /* none for a single tile */
    int tile_level;
    /* The rest is for segments. */
    int warp_segments; /* how many each warp looks at */
    tw_list_counts *counts;
    uint64_t *medium;
    tw_chunk *chunks;
} tw_merge_arguments;

/* The most segments of a level that an array can have. Their list also starts at this index, which
 * puts it right after the next level's. */
TW_SHARED int64_t tw_medium_room(int64_t count, int level) {
    return count >> (level - 1);
}

TW_SHARED int64_t tw_chunk_room(int64_t count, int tile_level) {
    return 2 * (count >> tile_level);
}

/* Sorting the chunks of a segment is one step, and each round of merges another. */
TW_SHARED int tw_merge_steps(int64_t length, int tile_level) {
    return 1 + TW_MAX(0, tw_level_of(length) - tile_level);
}

#endif
