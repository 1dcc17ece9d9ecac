/* The tiles of a single-pass kernel, and where their totals stand on the board.
 *
 * Level 0 has the total of each tile, level 1 that of each aligned run of 32 tiles, and so on. */
#ifndef TW_PRIMITIVE_GPU_TILES_H
#define TW_PRIMITIVE_GPU_TILES_H

#include "core/common.h"
#include "cuda/queue.h"

enum { TW_TILE_THREADS = 256, TW_TILE_WARPS = TW_TILE_THREADS / TW_WARP, TW_LEVEL_BITS = 5 };

/* A small tile is done sooner, and large ones keep more memory in flight. */
enum { TW_SMALL_TILE_KIB = 8, TW_LARGE_TILE_KIB = 32 };
/* clang-format off */
#define TW_TILE_PARAMETER {"kib", {TW_SMALL_TILE_KIB, TW_LARGE_TILE_KIB}}
/* clang-format on */

TW_SHARED int64_t tw_tile_count(int64_t items, int item_size, int tile_kib) {
    return (items * item_size + 1024 * tile_kib - 1) >> tw_log2(1024U * (uint32_t)tile_kib);
}

/* Where a level starts, counted in totals. */
TW_SHARED int64_t tw_level_start(int64_t tiles, int level) {
    int64_t start = 0;
    for (; level > 0; level--, tiles >>= TW_LEVEL_BITS)
        start += tiles;
    return start;
}

/* Room for all levels. A total takes a word for each 32 of its bits. */
TW_SHARED int64_t tw_board_words(int64_t tiles) {
    return 2 * (tiles + tiles / ((1 << TW_LEVEL_BITS) - 1));
}

#endif
