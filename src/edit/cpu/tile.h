/* The unit of work of every CPU kernel: in each lane of a vector, a few words of rows advance by up
 * to 32 columns. Lanes share nothing, so they may be different pairs or different rows of one. */
#ifndef TW_EDIT_CPU_TILE_H
#define TW_EDIT_CPU_TILE_H

#include "core/simd.h"
#include "edit/alphabet.h"
#include "edit/cpu/shapes.h"
#include "edit/job.h"

typedef struct tw_edit_strip {
    tw_u32v rising[TW_EDIT_MAX_WORDS], falling[TW_EDIT_MAX_WORDS];
    tw_u32v differed[TW_EDIT_MAX_WORDS], was_costly[TW_EDIT_MAX_WORDS]; /* only for swaps */
    tw_u32v padding[TW_EDIT_MAX_WORDS];
    tw_u32v planes[TW_EDIT_MAX_PLANES][TW_EDIT_MAX_WORDS];
} tw_edit_strip;

/* The steps along a row, a bit for each column. */
typedef struct tw_edit_edge {
    tw_u32v plus, minus, offers;
} tw_edit_edge;

/* `text` has a vector for each plane. `edge` holds the row above the strip, and is replaced by the
 * strip's last row. */
typedef void tw_edit_tile(tw_edit_strip *strip, const tw_u32v *text, int planes, int columns,
                          tw_edit_edge *edge);

/* Without `much_padding`, only the first word may have padding. */
tw_edit_tile *TW_SIMD_NAME(tw_edit_tile_for)(const tw_edit_job *job, int words, int planes,
                                             bool much_padding);

#endif
