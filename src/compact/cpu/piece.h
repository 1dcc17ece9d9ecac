/* The two steps of compaction on the CPU: flag what a piece of the input keeps, then move it. */
#ifndef TW_COMPACT_CPU_PIECE_H
#define TW_COMPACT_CPU_PIECE_H

#include "compact/job.h"
#include "primitive/relay.h"

/* A thread that knows its place takes pieces that stay in the nearest cache. */
enum { TW_COMPACT_SHORT_PIECE = 1024 };

typedef struct tw_compact_piece {
    int64_t first;
    int count; /* up to a block */
    int kept;
    uint32_t flags[TW_RELAY_BLOCK / 32]; /* a bit for each item */
} tw_compact_piece;

/* Fills in the flags, and how many are set. */
typedef void tw_compact_flagger(const tw_compact_job *job, const tw_compact_range *range,
                                tw_compact_piece *piece);

/* Writes the flagged items from `place` on, and nothing beyond them. If it `bypasses` the caches,
 * a tw_spout_fence must follow. */
typedef void tw_compact_mover(const tw_compact_job *job, const tw_compact_piece *piece,
                              int64_t place, bool bypasses);

#define TW_COMPACT_DECLARE(name, isa)                                                              \
    tw_compact_flagger tw_compact_flag_##name;                                                     \
    tw_compact_mover tw_compact_move_##name;
TW_FOR_EACH_ISA(TW_COMPACT_DECLARE)
#undef TW_COMPACT_DECLARE

#endif
