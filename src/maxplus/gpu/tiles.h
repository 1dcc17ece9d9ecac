/* How the product is cut up for the GPU. c is cut into tiles, and the depth into slabs. A unit of
 * work is one slab of one tile, and each block takes an equal run of units. */
#ifndef TW_MAXPLUS_GPU_TILES_H
#define TW_MAXPLUS_GPU_TILES_H

#include "maxplus/job.h"

enum { TW_MAXPLUS_THREADS = 128, TW_MAXPLUS_TILE_COLUMNS = 64, TW_MAXPLUS_VECTOR_BYTES = 16 };

/* For tiles of so many rows, and entries of `size` bytes: the depth of a slab, and the blocks that
 * a multiprocessor has registers for. */
#define TW_MAXPLUS_SLAB(rows, size) (((rows) == 128 ? 64 : 128) / (size))
#define TW_MAXPLUS_BLOCKS(rows, size) ((rows) * (size) == 1024 ? 2 : (rows) * (size) == 512 ? 3 : 4)

typedef struct tw_maxplus_cut {
    int64_t tiles_down; /* tiles are numbered down the columns of c */
    int64_t slabs;      /* of a tile */
    int64_t units;
    int64_t share; /* the units of each block but the last */
} tw_maxplus_cut;

typedef struct tw_maxplus_arguments {
    tw_maxplus_job job;
    tw_maxplus_cut cut;
    bool vectors; /* whether all rows of a and b are made of aligned vectors */
    int one;      /* 1, unknown to the compiler */
} tw_maxplus_arguments;

/* Shares out a job with some depth among at most `blocks`. If that would give each of them many
 * tiles, the last wave matters less than the merging, and every tile gets a block of its own. */
TW_SHARED tw_maxplus_cut tw_maxplus_cut_job(const tw_maxplus_job *job, int rows, int blocks) {
    const int many_tiles = 8;
    const int slab = TW_MAXPLUS_SLAB(rows, tw_type_size(job->type));
    const int64_t down = TW_CEIL_DIV(job->rows, rows);
    const int64_t tiles = down * TW_CEIL_DIV(job->columns, TW_MAXPLUS_TILE_COLUMNS);
    const int64_t slabs = TW_CEIL_DIV(job->depth, slab);
    const int64_t units = tiles * slabs;
    const tw_maxplus_cut cut = {down, slabs, units,
                                tiles >= many_tiles * blocks ? slabs : TW_CEIL_DIV(units, blocks)};
    return cut;
}

/* What a block does of one tile. */
typedef struct tw_maxplus_piece {
    uint32_t row, column;
    int first_slab, end_slab;
} tw_maxplus_piece;

/* The first piece of the units from `unit` up to `end`. */
TW_SHARED tw_maxplus_piece tw_maxplus_piece_at(const tw_maxplus_cut *cut, int rows, int64_t unit,
                                               int64_t end) {
    const int64_t tile = unit / cut->slabs;
    const int64_t across = tile / cut->tiles_down;
    const int64_t start = tile * cut->slabs;
    const tw_maxplus_piece piece = {(uint32_t)((tile - across * cut->tiles_down) * rows),
                                    (uint32_t)(across * TW_MAXPLUS_TILE_COLUMNS),
                                    (int)(unit - start), (int)TW_MIN(end - start, cut->slabs)};
    return piece;
}

/* No integer can pad a slab, since sums wrap. But a sum that is taken twice changes no maximum, so
 * the last slab overlaps the one before it. */
TW_SHARED int tw_maxplus_slab_start(int slab, int slab_depth, int depth) {
    return TW_CLAMP(slab * slab_depth, 0, depth - slab_depth);
}

/* Likewise, what lies past the edge of a matrix is read from its first vector of `width` entries.
 * The width divides the count. */
TW_SHARED uint32_t tw_maxplus_inside(uint32_t index, int64_t count, uint32_t width) {
    return index < (uint32_t)count ? index : index % width;
}

#endif
