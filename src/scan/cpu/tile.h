/* The scan of one tile: an aligned run of items that fills a few vectors. */
#ifndef TW_SCAN_CPU_TILE_H
#define TW_SCAN_CPU_TILE_H

#include "core/cpu.h"
#include "scan/cpu/stack.h"

enum { TW_SCAN_TILE_LEVELS = 4, TW_SCAN_TILE_VECTORS = 1 << TW_SCAN_TILE_LEVELS };
enum { TW_SCAN_MAX_TILE_BYTES = TW_SCAN_TILE_VECTORS * TW_CACHE_LINE };

/* The bytes of the words that a job is computed in. */
static inline int tw_scan_word_size(tw_scan_kind kind, int item_size) {
    return kind == TW_SCAN_ADD_FLOATS ? 8 : item_size;
}

/* Scans tile number `index` and adds it to the carry. With a NULL output it only does the latter.
 * `heads` has a word for each item: all ones where a segment starts, and otherwise zero. */
typedef void tw_scan_tile(const tw_scan_job *job, tw_scan_stack *carry, int64_t index,
                          const void *input, void *output, const void *heads);

typedef struct tw_scan_tiles {
    tw_scan_tile *plain; /* ignores the heads */
    tw_scan_tile *segmented;
} tw_scan_tiles;

#define TW_SCAN_DECLARE(name, isa) tw_scan_tiles tw_scan_tiles_##name(const tw_scan_job *job);
TW_FOR_EACH_ISA(TW_SCAN_DECLARE)
#undef TW_SCAN_DECLARE

#endif
